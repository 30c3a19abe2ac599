# Yosys leaves the selector of planted faults undriven. Each card then takes it from the environment, as it powers on.
s/^  wire \[9:0\] mutant;$/  reg [9:0] mutant = $c32("(std::getenv(\\"STARLING_MUTANT\\") ? std::atoi(std::getenv(\\"STARLING_MUTANT\\")) : 0)");/
