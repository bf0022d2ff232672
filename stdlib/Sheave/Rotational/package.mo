within Sheave;
package Rotational "Parts that turn about a fixed axis"
end Rotational;
