// The shell's registers and job framing. The C++ constants and docs/registers/ are generated from this file.
package shell_map_pkg;
  //# Registers (byte address; 32-bit accesses; an unmapped one reads 0)
  localparam int RegIdentity = 'h00;  // Reads `Identity`.
  localparam int RegVersion = 'h04;  // Reads `Version`.
  localparam int RegStreamBytes = 'h08;  // Width of the H2C and C2H streams.
  localparam int RegScratch = 'h0C;  // Holds what was written.
  localparam int RegReset = 'h10;  // Write 1 to reset the engine and the streams. Stop both DMA channels first.
  localparam int RegBusy = 'h14;  // 1 from a job's first beat to the end of its trailer.
  localparam int RegErrors = 'h18;  // Status bits of all jobs so far; write 1 to clear a bit.
  localparam int RegIrqEnable = 'h1C;  // The interrupt is high while a bit is both enabled and pending.
  localparam int RegIrqPending = 'h20;  // Write 1 to clear a bit.
  localparam int RegJobs = 'h24;  // Jobs finished since power-on.
  localparam int RegCounters = 'h40;  // The counters of the current or last job, 64 bits each, low word first.
  localparam int RegEngine = 'h1000;  // The engine's own 1024 registers. The first says which engine it is.

  //# Card memory's registers, which read 0 unless they say otherwise. Addresses count blocks of `BlockBytes`.
  localparam int RegRoutes = 'h80;  // Reads the route bits that this card has: 0 without card memory.
  localparam int RegRoute = 'h84;  // The route bits of the next job. Its end clears them.
  localparam int RegUploadAt = 'h88;  // Where the payload goes.
  localparam int RegDownloadAt = 'h8C;  // Where the reply comes from.
  localparam int RegDownloadBytes = 'h90;  // Its length.
  localparam int RegSourceAt = 'h94;  // Where the engine's input comes from.
  localparam int RegSourceBytes = 'h98;  // Its length.
  localparam int RegSinkAt = 'h9C;  // Where the engine's output goes.
  localparam int RegSinkRoom = 'hA0;  // Bytes of room there. Beats that begin past it are dropped.
  localparam int RegSunk = 'hA4;  // Reads the length of the last job's output to the sink.

  //# Route bits
  localparam int RouteUpload = 0;  // The payload goes to memory. The engine rests, unless it has a source.
  localparam int RouteDownload = 1;  // The reply comes from memory. Needed when the engine rests or has a sink.
  localparam int RouteSource = 2;  // The engine's input comes from memory. Needs `RouteUpload`.
  localparam int RouteSink = 3;  // The engine's output goes to memory.

  //# Values
  localparam int Identity = 'h4C525453;  // "STRL".
  localparam int Version = 1;  // Of this map.
  localparam int HeaderMagic = 'h31424F4A;  // "JOB1".
  localparam int TrailerMagic = 'h31444E45;  // "END1".
  localparam int FrameBytes = 64;  // Size of a header and of a trailer: whole beats on every stream.
  localparam int BlockBytes = 64;  // The unit of the shell's addresses in card memory.
  localparam int ArgWords = 12;  // Words of a header that belong to the engine.
  localparam int Counters = 4;  // Number of counters.

  //# Header (index of a little-endian 32-bit word); the payload follows
  localparam int HeaderWordMagic = 0;  // `HeaderMagic`.
  localparam int HeaderWordTag = 1;  // Any value; the trailer repeats it.
  localparam int HeaderWordLength = 2;  // Bytes of payload.
  localparam int HeaderWordArgs = 4;  // First of the engine's arguments.

  //# Trailer (index of a word); it follows the reply, which is padded with zeros to a whole beat
  localparam int TrailerWordMagic = 0;  // `TrailerMagic`.
  localparam int TrailerWordTag = 1;  // The header's tag.
  localparam int TrailerWordLength = 2;  // Bytes of reply, without the padding.
  localparam int TrailerWordStatus = 3;  // Status bits; 0 is success.
  localparam int TrailerWordCounters = 4;  // First of the counters, 64 bits each.

  //# Status bits
  localparam int StatusHeader = 0;  // The header was short or had no magic. The engine saw nothing.
  localparam int StatusLength = 1;  // The payload was not as long as the header said.
  localparam int StatusKeep = 2;  // A beat's `tkeep` had a gap.
  localparam int StatusEngine = 3;  // The engine raised its error flag, or card memory failed.
  localparam int StatusBits = 4;  // Number of status bits.

  //# Counters (index)
  localparam int CounterCycles = 0;  // Clocks from the header's first beat to the end of the reply.
  localparam int CounterStarved = 1;  // Clocks on which the engine waited for payload.
  localparam int CounterInputStalls = 2;  // Clocks on which payload waited for the engine.
  localparam int CounterOutputStalls = 3;  // Clocks on which the engine's reply waited for the link.

  //# Interrupt bits
  localparam int IrqDone = 0;  // A job finished.
  localparam int IrqError = 1;  // A job finished with a status other than 0.
  localparam int IrqEngine = 2;  // The engine's interrupt output was high.
endpackage
