within ModelicaServices;
package Types "Types whose choices depend on the tool"
end Types;
