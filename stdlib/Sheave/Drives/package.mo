within Sheave;
package Drives "Belts, pulleys and racks"
end Drives;
