within Sheave;
package Interfaces "Partial models that the components share"
end Interfaces;
