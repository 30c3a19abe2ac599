// Sends each finished block that is owed: tile by tile, a row of Columns results a clock, through bias, ReLU and
// requantisation. A tile's biases and scales load while the pipeline is empty, which takes about 20 clocks.
// Results wait for the link in a queue. A deep one frees a bank long before the link has taken its block.
module gemm_drain #(
    parameter int Columns = 4,
    parameter int AddressBits = 10,
    parameter int QueueDepth = 32
) (
    input logic clk_i,
    input logic rst_i,

    input  gemm_pkg::block_t block_i,
    input  logic             block_valid_i,
    output logic             block_ready_o,
    input  logic             bank_filled_i,
    output logic             bank_freed_o,
    output logic             idle_o,
    input  logic             close_i,        // ends the reply; only while idle

    output logic                   read_o,
    output logic                   read_bank_o,
    output logic [AddressBits-1:0] read_address_o,
    input  logic [ Columns*32-1:0] read_data_i,

    output logic                 bias_pop_o,
    input  logic [Columns*8-1:0] bias_beat_i,

    output logic [Columns*32-1:0] out_tdata_o,
    output logic [ Columns*4-1:0] out_tkeep_o,
    output logic                  out_tlast_o,
    output logic                  out_tvalid_o,
    input  logic                  out_tready_i
);
  localparam int WideLatency = 5;  // from a read
  localparam int NarrowLatency = WideLatency + 6;

  typedef enum logic [1:0] {
    Idle,
    Settle,
    Load,
    Read
  } state_e;

  state_e state_q;
  gemm_pkg::block_t block_q;
  logic [gemm_pkg::RowBits-1:0] rows_left_q;
  logic [gemm_pkg::TileBits-1:0] tiles_left_q;
  logic [$clog2(gemm_pkg::BiasBeats)-1:0] beat_q;
  logic [NarrowLatency-1:0] valid_q;
  logic [$clog2(QueueDepth):0] queued;
  logic [1:0] filled_q, popped_q;
  logic room_q, flowing_q, starts;

  assign block_ready_o = state_q == Idle && !flowing_q && filled_q != '0;
  assign starts = block_valid_i && block_ready_o;
  assign idle_o = state_q == Idle && !flowing_q && room_q;
  assign bias_pop_o = state_q == Load;
  assign read_o = state_q == Read && room_q;

  always_ff @(posedge clk_i) begin
    room_q <= 32'(queued) < QueueDepth - NarrowLatency - 2;
    flowing_q <= read_o || valid_q != '0;
    valid_q <= {valid_q[NarrowLatency-2:0], read_o};
    popped_q <= {popped_q[0], bias_pop_o};
    filled_q <= filled_q + 2'(bank_filled_i) - 2'(starts);
    bank_freed_o <= read_o && rows_left_q == 1 && tiles_left_q == 1;

    case (state_q)
      Idle: begin
        if (starts) begin
          block_q <= block_i;
          rows_left_q <= block_i.rows;
          tiles_left_q <= block_i.tiles;
          read_bank_o <= !read_bank_o;
          read_address_o <= '0;
          state_q <= block_i.bias ? Load : Read;
        end
      end
      Settle: if (!flowing_q) state_q <= Load;
      Load: begin
        beat_q <= beat_q + 1'b1;
        if (&beat_q) state_q <= Read;
      end
      default: begin
        if (room_q) begin
          read_address_o <= read_address_o + 1'b1;
          rows_left_q <= rows_left_q - 1'b1;
          if (rows_left_q == 1) begin
            rows_left_q <= block_q.rows;
            tiles_left_q <= tiles_left_q - 1'b1;
            state_q <= tiles_left_q == 1 ? Idle : block_q.bias ? Settle : Read;
          end
        end
      end
    endcase

    if (rst_i) begin
      state_q <= Idle;
      beat_q <= '0;
      valid_q <= '0;
      filled_q <= '0;
      read_bank_o <= 1'b1;
      bank_freed_o <= 1'b0;
    end
  end

  logic [Columns*32-1:0] biases_q, scales, biased_q, wide_q, results;
  logic [Columns*8-1:0] narrow;
  logic clear_q, unused;

  assign unused = ^{block_q.tiles, scales};

  always_ff @(posedge clk_i) begin
    clear_q <= starts;
    if (clear_q) biases_q <= '0;
    else if (popped_q[1]) biases_q <= {scales[Columns*8-1:0], biases_q[Columns*32-1:Columns*8]};
  end

  // A register for each beat: Yosys 0.23 miswires a DSP that takes in part of one register that shifts into itself.
  for (genvar beat = 0; beat < 4; beat++) begin : g_scales
    logic [Columns*8-1:0] words_q, next;

    if (beat == 3) begin : g_first
      assign next = bias_beat_i;
    end else begin : g_later
      assign next = g_scales[beat+1].words_q;
    end
    always_ff @(posedge clk_i) if (popped_q[1]) words_q <= next;
    assign scales[beat*Columns*8+:Columns*8] = words_q;
  end

  always_ff @(posedge clk_i) begin
    if (flowing_q) begin
      for (int column = 0; column < Columns; column++) begin
        wide_q[column*32+:32]   <= block_q.relu && biased_q[column*32+31] ? '0 : biased_q[column*32+:32];
        biased_q[column*32+:32] <= read_data_i[column*32+:32] + biases_q[column*32+:32];
      end
    end
  end

  for (genvar column = 0; column < Columns; column++) begin : g_column
    gemm_quantiser u_quantiser (
        .clk_i,
        .enable_i    (flowing_q && block_q.quantise),
        .value_i     (wide_q[column*32+:32]),
        .multiplier_i(scales[column*32+gemm_map_pkg::ScaleMultiplier+:24]),
        .shift_i     (scales[column*32+gemm_map_pkg::ScaleShift+:6]),
        .result_o    (narrow[column*8+:8])
    );
  end

  logic [Columns*32+1:0] head;
  logic out_is_narrow, head_valid, head_ready;

  assign results = {wide_q[Columns*32-1:Columns*8], block_q.quantise ? narrow : wide_q[Columns*8-1:0]};

  fifo #(
      .Width(Columns * 32 + 2),
      .Depth(QueueDepth)
  ) u_results (
      .clk_i,
      .rst_i,
      .in_data_i  ({close_i, block_q.quantise, results}),
      .in_push_i  (close_i || (block_q.quantise ? valid_q[NarrowLatency-1] : valid_q[WideLatency-1])),
      .level_o    (queued),
      .out_data_o (head),
      .out_valid_o(head_valid),
      .out_ready_i(head_ready)
  );

  // A deep queue lies in block RAM, whose output comes too late for the shell's logic.
  if (QueueDepth > 32) begin : g_deep
    skid_buffer #(
        .Width($bits(head))
    ) u_skid (
        .clk_i,
        .rst_i,
        .in_data_i  (head),
        .in_valid_i (head_valid),
        .in_ready_o (head_ready),
        .out_data_o ({out_tlast_o, out_is_narrow, out_tdata_o}),
        .out_valid_o(out_tvalid_o),
        .out_ready_i(out_tready_i)
    );
  end else begin : g_shallow
    assign {out_tlast_o, out_is_narrow, out_tdata_o} = head;
    assign out_tvalid_o = head_valid;
    assign head_ready = out_tready_i;
  end

  assign out_tkeep_o = {{Columns * 3{!out_tlast_o && !out_is_narrow}}, {Columns{!out_tlast_o}}};
endmodule
