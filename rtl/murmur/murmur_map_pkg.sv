// The hash engine's registers and job format. The C++ constants and docs/registers/ are generated from this file.
package murmur_map_pkg;
  //# Registers (index, from `RegEngine`)
  localparam int RegIdentity = 0;  // Reads `Identity`.
  localparam int RegLanes = 1;  // Tokens a clock.
  localparam int RegSlots = 2;  // Keys in progress at once: a round has one token for each.

  //# Values
  localparam int Identity = 'h324D554D;  // "MUM2".

  //# Arguments (index)
  localparam int ArgSeed = 0;  // The seed of every key that starts in this job.
  localparam int ArgResume = 1;  // 1 if the slots go on with the keys that the last job left unfinished.

  //# Top byte of a key's first token; any other value is the key's length
  localparam int CodeLong = 254;  // The slot's next token is the length.
  localparam int CodeIdle = 255;  // No key: the token only fills the round.
endpackage
