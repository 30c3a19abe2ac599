// The behaviour of RAMB18E1 and RAMB36E1, which Yosys's cell library leaves out. It has what synth_xilinx asks of them
// for a RAM without initial contents: one clock, no output register and no cascade.
// A bit address is the same at every width, and each ninth bit of a port is a parity bit beside its byte.
module block_ram #(
    parameter int AddressBits = 14,
    parameter int Half = 16,  // data bits of a port in true dual-port mode
    parameter bit Simple = 0,  // port A reads and port B writes, each on the pins of both
    parameter bit [1:0][7:0] ReadWidths = 0,
    parameter bit [1:0][7:0] WriteWidths = 0,
    parameter bit [1:0] WriteFirst = 0,
    parameter bit [1:0] NoChange = 0,
    parameter logic [1:0][35:0] ResetValues = 0
) (
    input  logic                        clk_i,
    input  logic [1:0]                  enable_i,
    input  logic [1:0]                  reset_i,
    input  logic [1:0][            7:0] write_i,
    input  logic [1:0][AddressBits-1:0] address_i,
    input  logic [2*Half-1:0]           data_i,
    input  logic [Half/4-1:0]           parity_i,
    output logic [2*Half-1:0]           data_o,
    output logic [Half/4-1:0]           parity_o
);
  logic data[1<<AddressBits];
  logic parity[1<<(AddressBits-3)];

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < 2; port++) begin
      automatic int bits = int'(ReadWidths[port]) - int'(ReadWidths[port]) / 9;
      automatic int at = int'(address_i[port]) & -bits;
      automatic int pin = Simple ? 0 : port * Half;
      automatic logic writes = WriteWidths[port] != 0 && write_i[port] != '0;

      if (enable_i[port] && !(writes && NoChange[port] && !reset_i[port])) begin
        for (int i = 0; i < bits; i++) begin
          automatic logic through = writes && WriteFirst[port] && write_i[port][i/8];
          automatic int owner = (pin + i) / Half;

          data_o[pin+i] <= reset_i[port] ? ResetValues[owner][i%Half] : through ? data_i[pin+i] : data[at+i];
          if (i % 8 == 7) begin
            parity_o[(pin+i)/8] <= reset_i[port] ? ResetValues[owner][(Simple ? Half : bits)+i%Half/8] :
                through ? parity_i[(pin+i)/8] : parity[(at+i)/8];
          end
        end
      end
    end

    // Blocking, after the reads: Verilator cannot delay writes to an array in a loop.
    /* verilator lint_off BLKSEQ */
    for (int port = 0; port < 2; port++) begin
      automatic int bits = int'(WriteWidths[port]) - int'(WriteWidths[port]) / 9;
      automatic int at = int'(address_i[port]) & -bits;
      automatic int pin = Simple ? 0 : port * Half;

      for (int i = 0; i < bits; i++) begin
        if (enable_i[port] && write_i[port][i/8]) begin
          data[at+i] = data_i[pin+i];
          if (i % 8 == 7) parity[(at+i)/8] = parity_i[(pin+i)/8];
        end
      end
    end
    /* verilator lint_on BLKSEQ */
  end
endmodule
