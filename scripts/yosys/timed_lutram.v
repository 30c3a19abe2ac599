// For timing only. Yosys's RAM32M and RAM64M have no arcs, so `sta` would lose every path through a FIFO. This maps
// each of their bits to the dual-port cell of the same depth, which has arcs.
(* techmap_celltype = "RAM32M RAM64M" *)
module timed_lutram (DOA, DOB, DOC, DOD, ADDRA, ADDRB, ADDRC, ADDRD, DIA, DIB, DIC, DID, WCLK, WE);
  parameter _TECHMAP_CELLTYPE_ = "";
  parameter INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, IS_WCLK_INVERTED = 0;
  localparam Bits = _TECHMAP_CELLTYPE_ == "RAM32M" ? 2 : 1;

  output [Bits-1:0] DOA, DOB, DOC, DOD;
  input [6-Bits:0] ADDRA, ADDRB, ADDRC, ADDRD;
  input [Bits-1:0] DIA, DIB, DIC, DID;
  input WCLK, WE;

  wire [5:0] write = ADDRD;
  wire [4*Bits-1:0] in = {DID, DIC, DIB, DIA};
  wire [4*Bits-1:0] out;
  assign {DOD, DOC, DOB, DOA} = out;

  genvar i;
  for (i = 0; i < 4 * Bits; i = i + 1) begin : g_bit
    wire [5:0] read = i / Bits == 0 ? ADDRA : i / Bits == 1 ? ADDRB : i / Bits == 2 ? ADDRC : ADDRD;
    RAM64X1D ram (
        .DPO(out[i]), .D(in[i]), .WCLK(WCLK), .WE(WE),
        .A0(write[0]), .A1(write[1]), .A2(write[2]), .A3(write[3]), .A4(write[4]), .A5(write[5]),
        .DPRA0(read[0]), .DPRA1(read[1]), .DPRA2(read[2]), .DPRA3(read[3]), .DPRA4(read[4]), .DPRA5(read[5])
    );
  end
endmodule
