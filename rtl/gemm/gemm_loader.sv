// Takes a job apart. Each step is a word, a panel of A, the tiles of B and perhaps biases; each goes to its own memory,
// and a tile is announced once it is whole. A finished block is owed to the reply from the next step's word on, or from
// the end of a job that does not hold it; a job that holds may also end between the steps of a block.
// A stock word brings rows of A alone, and a step whose panel is in stock brings none.
// No job can wedge the engine: a step that is cut short runs on with rubbish, and what follows a bad word is dropped.
module gemm_loader #(
    parameter int Rows = 8,
    parameter int Columns = 4,
    parameter int PanelRows = 512,
    parameter int PanelDepth = 1024,
    parameter int BankDepth = 1024,
    localparam int AddressBits = $clog2(PanelDepth)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic hold_i,
    output logic holding_o,  // a block, finished or not, or some stock waits for the next job
    output logic error_o,

    input  logic [Columns*8-1:0] in_tdata_i,
    input  logic [  Columns-1:0] in_tkeep_i,
    input  logic                 in_tlast_i,
    input  logic                 in_tvalid_i,
    output logic                 in_tready_o,

    output logic [   Columns*8-1:0] beat_o,
    output logic [Rows/Columns-1:0] panel_groups_o,
    output logic [ AddressBits-1:0] panel_address_o,
    input  logic                    row_freed_i,
    output logic                    weight_push_o,
    input  logic                    weight_room_i,
    output logic                    bias_push_o,
    input  logic                    bias_room_i,

    output gemm_pkg::tile_t  tile_o,
    output logic             tile_push_o,
    output gemm_pkg::block_t block_o,
    output logic             block_push_o,
    input  logic             block_room_i,

    input  logic drained_i,  // nothing is owed, as of the clock after a push
    output logic close_o     // ends the reply
);
  localparam int Groups = Rows / Columns;
  localparam int RowBits = gemm_pkg::RowBits;
  localparam int TileBits = gemm_pkg::TileBits;
  localparam int GroupBits = gemm_pkg::GroupBits;
  localparam int LaneBits = $clog2(Columns);
  localparam int FillBits = $clog2(BankDepth) + 2;

  typedef enum logic [2:0] {
    Word,
    Check,
    Panel,
    Weights,
    Bias,
    Skip,
    Release,
    Close
  } state_e;

  state_e state_q;
  logic [31:0] word_q;
  logic [RowBits-1:0] rows, rows_left_q;
  logic [TileBits-1:0] tiles, tiles_left_q;
  logic [GroupBits-1:0] groups, group_q;
  logic last, bias, quantise, stocks_q, no_rows_q;

  assign rows = word_q[gemm_map_pkg::StepRows+:RowBits];
  assign tiles = word_q[gemm_map_pkg::StepTiles+:TileBits];
  assign groups = word_q[gemm_map_pkg::StepGroups+:GroupBits];
  assign last = word_q[gemm_map_pkg::StepLast];
  assign bias = word_q[gemm_map_pkg::StepBias];
  assign quantise = word_q[gemm_map_pkg::StepQuantise];
  assign block_o = {rows, tiles, bias, quantise, word_q[gemm_map_pkg::StepRelu]};

  logic [AddressBits-1:0] ring_address;
  logic [LaneBits-1:0] lane_q;
  logic [$clog2(gemm_pkg::BiasBeats)-1:0] bias_beat_q;
  logic [RowBits+TileBits-1:0] open_shape_q;
  logic [GroupBits-1:0] last_group_q;
  logic [FillBits-1:0] filled_q;
  logic ended_q, open_q, held_q, starts_step_q, keeps_q;
  logic ring_full, brings_rows, misfit, no_stock, step_ends;
  logic beat_there, word_taken, panel_beat, weight_beat, bias_beat, last_group, row_ends, tile_ends, bad_word;

  assign in_tready_o = !ended_q && (state_q == Word && block_room_i || state_q == Panel && !ring_full ||
      state_q == Weights && weight_room_i || state_q == Bias && bias_room_i || state_q == Skip);
  assign beat_there = (in_tvalid_i || ended_q) && !misfit;
  assign word_taken = state_q == Word && block_room_i && in_tvalid_i && !ended_q && in_tkeep_i[0];
  assign panel_beat = state_q == Panel && !ring_full && beat_there;
  assign weight_beat = state_q == Weights && weight_room_i && beat_there;
  assign bias_beat = state_q == Bias && bias_room_i && beat_there;
  assign last_group = group_q == last_group_q;
  assign row_ends = panel_beat && last_group;
  assign tile_ends = weight_beat && last_group && &lane_q;
  assign step_ends = tile_ends && tiles_left_q == 1;

  // What a word shows by itself is worked out as it comes in, which leaves `Check` time for the rest.
  logic [RowBits-1:0] new_rows;
  logic [TileBits-1:0] new_tiles;
  logic [GroupBits-1:0] new_groups;
  logic bad_end, bad_fields_q, reshapes_q;

  assign new_rows = in_tdata_i[gemm_map_pkg::StepRows+:RowBits];
  assign new_tiles = in_tdata_i[gemm_map_pkg::StepTiles+:TileBits];
  assign new_groups = in_tdata_i[gemm_map_pkg::StepGroups+:GroupBits];
  assign bad_end = new_tiles == '0 || (in_tdata_i[gemm_map_pkg::StepBias] ?
      32'(new_tiles) > gemm_map_pkg::MaxBiasTiles : in_tdata_i[gemm_map_pkg::StepQuantise]);
  assign bad_word = bad_fields_q || !stocks_q && (no_rows_q || open_q && reshapes_q);

  always_ff @(posedge clk_i) begin
    if (word_taken) begin
      word_q <= in_tdata_i[31:0];
      stocks_q <= new_tiles == '0;
      no_rows_q <= new_rows == '0;
      reshapes_q <= {new_rows, new_tiles} != open_shape_q;
      bad_fields_q <= 32'(new_rows) > PanelRows || new_groups == '0 || 32'(new_groups) > Groups ||
          in_tdata_i[gemm_map_pkg::StepLast] && bad_end;
    end
  end

  gemm_stock #(
      .Depth(PanelDepth)
  ) u_stock (
      .clk_i,
      .rst_i,
      .rows_i    (rows),
      .stocks_i  (stocks_q),
      .keeps_i   (keeps_q),
      .valid_i   (state_q == Check && !bad_word),
      .brings_o  (brings_rows),
      .misfit_o  (misfit),
      .rewind_i  (tile_push_o && tile_o.ends_block),
      .discard_i (state_q == Release && !hold_i),
      .empty_o   (no_stock),
      .address_o (ring_address),
      .full_o    (ring_full),
      .written_i (row_ends),
      .freed_i   (row_freed_i)
  );

  assign block_push_o = held_q && (word_taken || state_q == Release && block_room_i && !hold_i);
  assign holding_o = held_q || open_q || keeps_q || !no_stock;
  assign close_o = state_q == Close && drained_i;

  always_ff @(posedge clk_i) begin
    if (in_tvalid_i && in_tready_o && in_tlast_i) ended_q <= 1'b1;
    if (block_push_o) held_q <= 1'b0;
    if (panel_beat || weight_beat && &lane_q) group_q <= last_group ? '0 : group_q + 1'b1;
    if (weight_beat) lane_q <= lane_q + 1'b1;
    if (bias_beat) bias_beat_q <= bias_beat_q + 1'b1;

    case (state_q)
      Word: begin
        if (word_taken) state_q <= Check;
        else if (ended_q) state_q <= Release;
      end
      Check: begin
        rows_left_q <= rows;
        tiles_left_q <= tiles;
        last_group_q <= groups - 1'b1;
        if (!stocks_q) open_shape_q <= {rows, tiles};
        if (stocks_q && !open_q) keeps_q <= word_q[gemm_map_pkg::StockKeep];
        starts_step_q <= 1'b1;
        state_q <= bad_word ? Skip : !brings_rows ? Weights : no_rows_q ? Word : Panel;
      end
      Panel: begin
        if (row_ends) rows_left_q <= rows_left_q - 1'b1;
        if (row_ends && rows_left_q == 1) state_q <= stocks_q ? Word : Weights;
      end
      Weights: begin
        if (tile_ends) begin
          starts_step_q <= 1'b0;
          tiles_left_q  <= tiles_left_q - 1'b1;
        end
        if (step_ends) begin
          tiles_left_q <= tiles;
          open_q <= !last;
          held_q <= last;
          if (last) keeps_q <= 1'b0;
          state_q <= last && bias ? Bias : Word;
        end
      end
      Bias: begin
        if (bias_beat && &bias_beat_q) tiles_left_q <= tiles_left_q - 1'b1;
        if (bias_beat && &bias_beat_q && tiles_left_q == 1) state_q <= Word;
      end
      Skip: if (ended_q) state_q <= Release;
      Release: if (block_room_i && (hold_i || no_stock)) state_q <= Close;
      default: begin
        if (!hold_i) {open_q, keeps_q} <= '0;
        if (drained_i) ended_q <= 1'b0;
        if (drained_i) state_q <= Word;
      end
    endcase
    if (misfit) state_q <= Skip;

    if (rst_i) begin
      state_q <= Word;
      ended_q <= 1'b0;
      open_q <= 1'b0;
      held_q <= 1'b0;
      keeps_q <= 1'b0;
      group_q <= '0;
      lane_q <= '0;
      bias_beat_q <= '0;
    end
  end

  logic in_step, unfinished, broken_beat, overfull, unused;

  assign in_step = state_q == Panel || state_q == Weights || state_q == Bias;
  assign unfinished = in_step && ended_q || state_q == Release && (open_q || !no_stock) && !hold_i;
  assign broken_beat = in_tvalid_i && in_tready_o && !in_tkeep_i[Columns-1] && (in_step || in_tkeep_i[0]);
  assign overfull = 32'(filled_q) > BankDepth;
  assign unused = ^in_tkeep_i;

  always_ff @(posedge clk_i) begin
    beat_o <= in_tdata_i;
    panel_address_o <= ring_address;
    panel_groups_o <= panel_beat ? Groups'(1) << group_q : '0;
    weight_push_o <= weight_beat && !rst_i;
    bias_push_o <= bias_beat && !rst_i;
    tile_push_o <= tile_ends && !rst_i;
    tile_o <= {rows, groups, starts_step_q, tiles_left_q == 1, !open_q, last && tiles_left_q == 1, keeps_q};

    if (state_q == Check || state_q == Close || rst_i) filled_q <= '0;
    else if (tile_push_o) filled_q <= filled_q + FillBits'(rows);

    error_o <= !rst_i && (state_q == Skip || unfinished || broken_beat || overfull);
  end
endmodule
