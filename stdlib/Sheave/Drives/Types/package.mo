within Sheave.Drives;
package Types "The choices that the drives offer"
end Types;
