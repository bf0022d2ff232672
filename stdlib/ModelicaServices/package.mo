package ModelicaServices "What the Modelica Standard Library leaves to each tool, as Sheave provides it"
  constant String target = "Sheave" "The tool that these services are for";
  annotation(version = "4.1.0", uses(Modelica(version = "4.1.0")));
end ModelicaServices;
