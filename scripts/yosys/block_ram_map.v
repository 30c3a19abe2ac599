// Puts tests/netlist/block_ram.sv in the place of each block RAM, for simulation.
`define ROW(n) n``0 = 0, n``1 = 0, n``2 = 0, n``3 = 0, n``4 = 0, n``5 = 0, n``6 = 0, n``7 = 0, \
    n``8 = 0, n``9 = 0, n``A = 0, n``B = 0, n``C = 0, n``D = 0, n``E = 0, n``F = 0

(* techmap_celltype = "RAMB18E1 RAMB36E1" *)
module block_ram_map (
    input CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, REGCEAREGCE, REGCEB,
    input RSTRAMARSTRAM, RSTRAMB, RSTREGARSTREG, RSTREGB,
    input [15:0] ADDRARDADDR, ADDRBWRADDR,
    input [31:0] DIADI, DIBDI,
    input [3:0] DIPADIP, DIPBDIP, WEA,
    input [7:0] WEBWE,
    output [31:0] DOADO, DOBDO,
    output [3:0] DOPADOP, DOPBDOP
);
  parameter _TECHMAP_CELLTYPE_ = "";
  parameter RAM_MODE = "TDP", WRITE_MODE_A = "WRITE_FIRST", WRITE_MODE_B = "WRITE_FIRST";
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0, DOA_REG = 0, DOB_REG = 0;
  parameter INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0, RAM_EXTENSION_A = "NONE", RAM_EXTENSION_B = "NONE";
  parameter `ROW(INITP_0), `ROW(INIT_0), `ROW(INIT_1), `ROW(INIT_2), `ROW(INIT_3);
  parameter `ROW(INIT_4), `ROW(INIT_5), `ROW(INIT_6), `ROW(INIT_7);

  localparam Half = _TECHMAP_CELLTYPE_ == "RAMB18E1" ? 16 : 32;
  localparam AddressBits = Half == 16 ? 14 : 15;
  localparam [35:0] ResetA = SRVAL_A, ResetB = SRVAL_B;

  // A cell that is left unmapped stops the script.
  wire _TECHMAP_FAIL_ = DOA_REG || DOB_REG || RAM_EXTENSION_A != "NONE" || RAM_EXTENSION_B != "NONE";

  block_ram #(
      .AddressBits(AddressBits),
      .Half(Half),
      .Simple(RAM_MODE == "SDP"),
      .ReadWidths({READ_WIDTH_B[7:0], READ_WIDTH_A[7:0]}),
      .WriteWidths({WRITE_WIDTH_B[7:0], WRITE_WIDTH_A[7:0]}),
      .WriteFirst({WRITE_MODE_B == "WRITE_FIRST", WRITE_MODE_A == "WRITE_FIRST"}),
      .NoChange({WRITE_MODE_B == "NO_CHANGE", WRITE_MODE_A == "NO_CHANGE"}),
      .ResetValues({ResetB, ResetA})
  ) _TECHMAP_REPLACE_ (
      .clk_i(CLKARDCLK),
      .enable_i({ENBWREN, ENARDEN}),
      .reset_i({RSTRAMB, RSTRAMARSTRAM}),
      .write_i({WEBWE, 4'b0, WEA}),
      .address_i({ADDRBWRADDR[AddressBits-1:0], ADDRARDADDR[AddressBits-1:0]}),
      .data_i({DIBDI[Half-1:0], DIADI[Half-1:0]}),
      .parity_i({DIPBDIP[Half/8-1:0], DIPADIP[Half/8-1:0]}),
      .data_o({DOBDO[Half-1:0], DOADO[Half-1:0]}),
      .parity_o({DOPBDOP[Half/8-1:0], DOPADOP[Half/8-1:0]})
  );
endmodule
