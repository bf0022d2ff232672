within ModelicaServices;
package System "Access to the running process"
end System;
