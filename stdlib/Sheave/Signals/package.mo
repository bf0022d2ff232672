within Sheave;
package Signals "Signal connectors, sources and control"
end Signals;
