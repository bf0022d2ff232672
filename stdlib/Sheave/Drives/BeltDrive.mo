within Sheave.Drives;
model BeltDrive "Two pulleys and the belt between them"
  parameter Types.DriveType drive_type = Types.DriveType.Open "Open or crossed";
  extends Interfaces.Belt(final check_parameters = true);
  parameter Boolean model_compliance = false "Whether an ideal belt stretches; flat and V-belts always do";
  parameter Units.Stiffness stiffness = 1e4 "Stiffness of each span of each belt";
  parameter Units.Damping damping = 1e3 "Damping of each span of each belt";
  parameter Units.Force tension = 100 "Pre-tension of each belt, at rest";
  parameter Units.Length r_pulley_A = 0.15 "Radius of pulley A";
  parameter Units.Length r_pulley_B = 0.30 "Radius of pulley B";
  parameter Units.RotationalDamping b_pulley_A = 0 "Bearing friction of pulley A";
  parameter Units.RotationalDamping b_pulley_B = 0.001 "Bearing friction of pulley B";
  parameter Boolean model_inertia_A = false "Whether pulley A has inertia and an initial speed";
  parameter Boolean model_inertia_B = false "Whether pulley B has inertia and an initial speed";
  parameter Units.MomentOfInertia pulley_inertia_A = 0.01 "Moment of inertia of pulley A";
  parameter Units.MomentOfInertia pulley_inertia_B = 0.03 "Moment of inertia of pulley B";
  parameter Units.AngularVelocity initial_velocity_A = 0 "Starting speed of shaft A";
  parameter Units.AngularVelocity initial_velocity_B = 0 "Starting speed of shaft B";
  parameter Boolean initial_state_locked_A = false "Whether the belt starts without slip on A (modal)";
  parameter Boolean initial_state_locked_B = false "Whether the belt starts without slip on B (modal)";
  parameter Types.WrapParameterization wrap_parameterization = Types.WrapParameterization.Centers
    "Where the wrap angles come from";
  parameter Units.Length d_centers = 0.5 "Distance between centres";
  parameter Units.Angle phi_wrap_A(displayUnit = "deg") = 145*Constants.pi/180 "Wrap angle on A (with Angles)";
  parameter Units.Angle phi_wrap_B(displayUnit = "deg") = 215*Constants.pi/180 "Wrap angle on B (with Angles)";
  Rotational.Flange A "Shaft of pulley A";
  Rotational.Flange B "Shaft of pulley B";
  Units.AngularVelocity w_A "Speed of shaft A";
  Units.AngularVelocity w_B "Speed of shaft B";
  Units.Angle theta_A(displayUnit = "deg") "Wrap angle on A";
  Units.Angle theta_B(displayUnit = "deg") "Wrap angle on B";
  Units.Velocity slip_A "Belt speed minus rim speed, along A's positive rotation";
  Units.Velocity slip_B "Belt speed minus rim speed, along B's positive rotation";
  Units.Force T_1 "Tension of the span that tightens when A drives forwards, all belts together";
  Units.Force T_2 "Tension of the other span, all belts together";
  Units.Power power_loss "Power lost in slip, bearings and span damping";
  Boolean locked_A "Whether the belt moves with the rim of A";
  Boolean locked_B "Whether the belt moves with the rim of B";
  Units.Ratio slip_margin_A "Share of A's grip that is still unused: 1 without load, 0 in full slip";
  Units.Ratio slip_margin_B "Share of B's grip that is still unused: 1 without load, 0 in full slip";
  Units.Force shaft_load_A "Radial load of the two spans on shaft A";
  Units.Force shaft_load_B "Radial load of the two spans on shaft B";
  Units.Length belt_length "Length of the belt";
protected
  parameter Boolean crossed = drive_type == Types.DriveType.Crossed "Whether the belt is crossed";
  parameter Boolean by_centers = wrap_parameterization == Types.WrapParameterization.Centers
    "Whether the geometry gives the wrap angles";
  parameter Boolean compliant = can_slip or model_compliance "Whether the spans stretch";
  parameter Boolean speeds_tied = not compliant and model_inertia_A and model_inertia_B
    "Whether a rigid belt lets A's initial speed decide B's";
  parameter Boolean starts_locked_A = modal and initial_state_locked_A "Whether pulley A sets its own initial slip";
  parameter Boolean starts_locked_B = modal and initial_state_locked_B "Whether pulley B sets its own initial slip";
  parameter Units.Ratio sense = if crossed then -1 else 1 "Direction of shaft B when the belt runs forwards";
  parameter Units.Length offset = r_pulley_A - sense*r_pulley_B "Distance between the centres across a span";
  parameter Units.Angle tilt = asin(if d_centers > abs(offset) then offset/d_centers else sign(offset))
    "Angle between a span and the line of centres";
  parameter Units.Angle wrap_A = if by_centers then Constants.pi + 2*tilt else phi_wrap_A "Wrap angle on A";
  parameter Units.Angle wrap_B = if by_centers then Constants.pi - 2*sense*tilt else phi_wrap_B "Wrap angle on B";
  parameter Units.Ratio larger = if wrap_A > wrap_B then 1 else -1 "1 if A has the larger wrap, else -1";

  model Pulley = BeltPulley(
    belt_type = belt_type, sheave_ang = sheave_ang, num_belts = num_belts, model_f_c = model_f_c,
    linear_density = linear_density, breakable = breakable and compliant, F_max = F_max,
    friction_model = friction_model, mu_static = mu_static, mu_kinetic = mu_kinetic, mu = mu, v_thr = v_thr,
    f_thr = f_thr, same_direction = true, warn_slack = compliant, check_parameters = false) "A pulley for this belt";
  model Span = BeltSpan(stiffness = n*stiffness, damping = n*damping, tension = n*tension, check_parameters = false)
    "A span of all the belts together";

  Pulley pulley_A(radius = r_pulley_A, wrap_angle = wrap_A, bearing_friction = b_pulley_A,
    model_inertia = model_inertia_A, inertia = pulley_inertia_A, initial_velocity = initial_velocity_A,
    initial_state_locked = initial_state_locked_A) "Pulley A";
  Pulley pulley_B(radius = r_pulley_B, wrap_angle = wrap_B, bearing_friction = b_pulley_B,
    model_inertia = model_inertia_B, inertia = pulley_inertia_B, initial_velocity = sense*initial_velocity_B,
    initialize_w = not speeds_tied, initial_state_locked = initial_state_locked_B) "Pulley B, counted along the belt";
  Span span_1 "Runs from B to A";
  Span span_2 "Runs from A to B";
  Rotational.IdealGear crossing(ratio = -1) if crossed "Turns shaft B against the belt";
initial equation
  assert(r_pulley_A > 0, "r_pulley_A must be positive");
  assert(r_pulley_B > 0, "r_pulley_B must be positive");
  assert(b_pulley_A >= 0, "b_pulley_A must not be negative");
  assert(b_pulley_B >= 0, "b_pulley_B must not be negative");
  assert(pulley_inertia_A > 0 or not model_inertia_A, "pulley_inertia_A must be positive");
  assert(pulley_inertia_B > 0 or not model_inertia_B, "pulley_inertia_B must be positive");
  if compliant then
    assert(stiffness >= 0, "stiffness must not be negative");
    assert(damping >= 0, "damping must not be negative");
    assert(tension > 0, "tension must be positive");
    assert(F_max > 0 or not breakable, "F_max must be positive");
  end if;
  if can_slip then
    assert(abs(damping) > 0, "damping must be positive on a flat or V-belt");
    if by_centers then
      assert(d_centers > abs(offset),
        "d_centers must exceed the difference of the radii (open belt) or their sum (crossed belt)");
    else
      assert(phi_wrap_A > 0, "phi_wrap_A must be positive");
      assert(phi_wrap_B > 0, "phi_wrap_B must be positive");
    end if;
  end if;
  if speeds_tied then
    assert(abs(r_pulley_A*initial_velocity_A - sense*r_pulley_B*initial_velocity_B)
        <= 1e-6*max(abs(r_pulley_A*initial_velocity_A), abs(r_pulley_B*initial_velocity_B)),
      "initial_velocity_B must agree with initial_velocity_A on a rigid belt");
  end if;

  pulley_A.B.s = 0;
  if compliant then
    pulley_B.B.s = 0;
  end if;
  // The whole belt starts at one speed, or the spans' dampers would give a false spike of tension.
  if can_slip and not (starts_locked_A and starts_locked_B) then
    r_pulley_A*pulley_A.w + pulley_A.v_rel = r_pulley_B*pulley_B.w + pulley_B.v_rel;
  end if;
  if can_slip and not (starts_locked_A or starts_locked_B) then
    // No slip on the larger wrap. An if-expression here would make the geometry structural, and so unfit for a sweep.
    2*pulley_A.v_rel + larger*(r_pulley_B*pulley_B.w - r_pulley_A*pulley_A.w)
      = r_pulley_B*pulley_B.w - r_pulley_A*pulley_A.w;
  end if;
equation
  connect(A, pulley_A.S);
  connect(pulley_A.B, span_2.flange_a);
  connect(span_2.flange_b, pulley_B.A);
  connect(pulley_B.B, span_1.flange_a);
  connect(span_1.flange_b, pulley_A.A);
  if crossed then
    connect(B, crossing.flange_a);
    connect(crossing.flange_b, pulley_B.S);
  else
    connect(B, pulley_B.S);
  end if;
  if not compliant then
    connect(pulley_B.B, pulley_A.A);
  end if;

  if compliant then
    T_1 = pulley_A.T_A;
    T_2 = pulley_A.T_B;
  else
    // A rigid belt decides only the difference, which is shared as two equal spans would share it.
    T_1 = tension + (pulley_A.T_A - pulley_A.T_B)/2;
    T_2 = tension - (pulley_A.T_A - pulley_A.T_B)/2;
  end if;
  w_A = pulley_A.w;
  w_B = sense*pulley_B.w;
  // Some tools leave a plain alias of a parameter out of the result; smooth() keeps these in.
  theta_A = smooth(0, wrap_A);
  theta_B = smooth(0, wrap_B);
  slip_A = pulley_A.v_rel;
  slip_B = sense*pulley_B.v_rel;
  locked_A = pulley_A.locked;
  locked_B = pulley_B.locked;
  slip_margin_A = pulley_A.slip_margin;
  slip_margin_B = pulley_B.slip_margin;
  shaft_load_A = sqrt(((T_1 + T_2)*sin(wrap_A/2))^2 + ((T_1 - T_2)*cos(wrap_A/2))^2);
  shaft_load_B = sqrt(((T_1 + T_2)*sin(wrap_B/2))^2 + ((T_1 - T_2)*cos(wrap_B/2))^2);
  belt_length = 2*d_centers*cos(tilt) + r_pulley_A*wrap_A + r_pulley_B*wrap_B;
  power_loss = pulley_A.power_loss + pulley_B.power_loss + span_1.power_loss + span_2.power_loss;
  annotation(Documentation(info = "<html>
<p>Two <code>BeltPulley</code> joined by two <code>BeltSpan</code>; their pages have the laws of grip and stretch.
With <code>n</code> belts, each span's stretch <code>x</code> starts at zero, whatever the shafts' angles:</p>
<pre>T = n*max(0, tension + stiffness*x + damping*der(x))
open:     theta_A = pi + 2*asin((r_A - r_B)/d_centers),  theta_B = 2*pi - theta_A
crossed:  theta_A = theta_B = pi + 2*asin((r_A + r_B)/d_centers)
shaft_load = sqrt(T_1^2 + T_2^2 - 2*T_1*T_2*cos(theta))
belt_length = 2*span + r_A*theta_A + r_B*theta_B</pre>
<p>The length of a span always comes from <code>d_centers</code> and the radii, even where the wrap angles are given.</p>
<ul>
<li>A rigid ideal belt has <code>r_A*w_A = r_B*w_B</code>, or <code>-r_B*w_B</code> when crossed. Only
<code>T_1 - T_2</code> has a meaning, and there is no slack warning.</li>
<li>Both pulleys carry the same tension difference, so in sustained slip only the smaller wrap slips. With equal wraps
the total slip is determined, but not its split.</li>
<li>A flat or V-belt starts at the rim speed of the pulley that starts locked, or else of the one with the larger wrap.</li>
</ul>
<p><b>Refused:</b> what <code>BeltPulley</code> refuses; a negative <code>stiffness</code> or <code>damping</code>;
<code>tension &lt;= 0</code>; initial speeds that contradict a rigid belt; and, on a flat or V-belt, centres too close
for the belt, or zero <code>damping</code>. Some vendors' pages allow a slipping belt without damping, but that leaves
the token mass ringing.</p>
</html>"));
end BeltDrive;
