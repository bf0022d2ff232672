within Sheave;
package Constants "Numbers that several components use"
  constant Real pi = 3.141592653589793 "Half a turn in radians";
  constant Real tiny = 1e-30 "Floor of a divisor, so that a bad parameter meets its refusal and not a division by zero";
  constant Units.Time settling_time = 0.01 "Time constant with which a locked contact loses what slip it has left";
end Constants;
