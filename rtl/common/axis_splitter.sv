// Cuts each beat of a stream into narrower ones, low bytes first, and leaves out those past its last kept byte.
// It stores nothing: the source holds a beat until its last piece leaves. `tkeep` must be contiguous from byte 0.
module axis_splitter #(
    parameter int InBytes  = 32,
    parameter int OutBytes = 16   // divides InBytes
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [InBytes*8-1:0] in_tdata_i,
    input  logic [  InBytes-1:0] in_tkeep_i,
    input  logic                 in_tlast_i,
    input  logic                 in_tvalid_i,
    output logic                 in_tready_o,

    output logic [OutBytes*8-1:0] out_tdata_o,
    output logic [  OutBytes-1:0] out_tkeep_o,
    output logic                  out_tlast_o,
    output logic                  out_tvalid_o,
    input  logic                  out_tready_i
);
  localparam int Pieces = InBytes / OutBytes;

  logic last_piece;

  if (Pieces == 1) begin : g_wire
    logic unused;
    assign unused = clk_i ^ rst_i;
    assign out_tdata_o = in_tdata_i;
    assign out_tkeep_o = in_tkeep_i;
    assign last_piece = 1'b1;
  end else begin : g_split
    logic [$clog2(Pieces)-1:0] piece_q;
    logic [Pieces-1:0] followed;

    for (genvar piece = 0; piece < Pieces - 1; piece++) begin : g_followed
      assign followed[piece] = in_tkeep_i[(piece+1)*OutBytes];
    end
    assign followed[Pieces-1] = 1'b0;

    assign out_tdata_o = in_tdata_i[piece_q*OutBytes*8+:OutBytes*8];
    assign out_tkeep_o = in_tkeep_i[piece_q*OutBytes+:OutBytes];
    assign last_piece = !followed[piece_q];

    always_ff @(posedge clk_i) begin
      if (in_tvalid_i && out_tready_i) piece_q <= last_piece ? '0 : piece_q + 1'b1;
      if (rst_i) piece_q <= '0;
    end
  end

  assign out_tlast_o  = in_tlast_i && last_piece;
  assign out_tvalid_o = in_tvalid_i;
  assign in_tready_o  = out_tready_i && last_piece;
endmodule
