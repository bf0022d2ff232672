within ModelicaServices;
package ExternalReferences "Access to the files that come with a library"
end ExternalReferences;
