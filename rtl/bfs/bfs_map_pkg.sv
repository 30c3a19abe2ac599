// The search engine's registers and job format. The C++ constants and docs/registers/ are generated from this file.
package bfs_map_pkg;
  //# Registers (index, from `RegEngine`). Addresses count blocks of 64 bytes.
  localparam int RegIdentity = 0;  // Reads `Identity`.
  localparam int RegMaxNodes = 1;  // Reads the number of nodes that the visited map holds.
  localparam int RegNodes = 2;  // Write the number of nodes.
  localparam int RegRangesAt = 3;  // Write the address of each node's first edge and end, as two 32-bit words.
  localparam int RegEdgesAt = 4;  // Write the address of the edges' 32-bit targets.
  localparam int RegEvenQueueAt = 5;  // Write the address of room for a word for each node.
  localparam int RegOddQueueAt = 6;  // The same, for the odd levels.
  localparam int RegTests = 7;  // Reads how many edges and start nodes the last job tested.

  //# Values. A job carries the start nodes, and gets every node reached, level by level, as 32-bit words.
  localparam int Identity = 'h31534642;  // "BFS1".
  localparam int OddLevelBit = 31;  // Of a word of the reply: the node's level is odd.
endpackage
