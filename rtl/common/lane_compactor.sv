// Moves the valid 32-bit lanes of each input down to the low end of an AXI4-Stream beat, keeping their order.
// An input with no valid lane makes no beat, unless it is the last. Latency 1 + log2(Lanes), one input a clock.
// Each lane moves by the number of gaps below it, one bit of that distance a stage; lanes then never collide.
module lane_compactor #(
    parameter int Lanes = 4  // a power of two, at least 2
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Lanes*32-1:0] in_data_i,
    input  logic [   Lanes-1:0] in_lanes_i,
    input  logic                in_last_i,
    input  logic                in_valid_i,
    output logic                in_ready_o,

    output logic [Lanes*32-1:0] out_tdata_o,
    output logic [ Lanes*4-1:0] out_tkeep_o,
    output logic                out_tlast_o,
    output logic                out_tvalid_o,
    input  logic                out_tready_i
);
  localparam int Steps = $clog2(Lanes);

  // Gaps are counted in runs of five lanes, without adders, so that each bit of a run's count is one LUT.
  localparam int Run = 5;
  localparam int RunBits = Steps < 3 ? Steps : 3;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_gaps
    logic [RunBits-1:0] in_run;  // below this lane
    logic [Steps-1:0] before_run;

    if (lane == 0) begin : g_first
      assign in_run = '0;
      assign before_run = '0;
    end else begin : g_later
      logic [RunBits-1:0] counted, carries;

      assign counted = (lane - 1) % Run == 0 ? '0 : g_gaps[lane-1].in_run;
      assign carries = in_lanes_i[lane-1] ? '0 : RunBits'({&(2'(counted)), counted[0], 1'b1});
      assign in_run = counted ^ carries;
      assign before_run = g_gaps[lane-1].before_run + ((lane - 1) % Run == 0 ? Steps'(g_gaps[lane-1].in_run) : '0);
    end
  end

  logic [Steps:0] valid_q, last_q;

  assign out_tvalid_o = valid_q[Steps];
  assign out_tlast_o  = last_q[Steps];
  assign in_ready_o   = !out_tvalid_o || out_tready_i;

  always_ff @(posedge clk_i) begin
    if (in_ready_o) begin
      valid_q <= {valid_q[Steps-1:0], in_valid_i && (in_lanes_i != '0 || in_last_i)};
      last_q  <= {last_q[Steps-1:0], in_last_i};
    end
    if (rst_i) valid_q <= '0;
  end

  for (genvar step = 0; step <= Steps; step++) begin : g_step
    for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
      logic [31:0] data_q;
      logic [Steps-1:0] distance_q;
      logic used_q;

      if (step == 0) begin : g_measure
        always_ff @(posedge clk_i) begin
          if (in_ready_o && in_valid_i) begin
            data_q     <= in_data_i[lane*32+:32];
            distance_q <= g_gaps[lane].before_run + Steps'(g_gaps[lane].in_run);
            used_q     <= in_lanes_i[lane];
          end
        end
      end else begin : g_move
        localparam int Stride = 1 << (step - 1);
        localparam int From = lane + Stride < Lanes ? lane + Stride : lane;
        logic arrives, stays;

        assign arrives = From != lane && g_step[step-1].g_lane[From].used_q &&
                         g_step[step-1].g_lane[From].distance_q[step-1];
        assign stays = g_step[step-1].g_lane[lane].used_q && !g_step[step-1].g_lane[lane].distance_q[step-1];

        always_ff @(posedge clk_i) begin
          if (in_ready_o && valid_q[step-1]) begin
            data_q <= arrives ? g_step[step-1].g_lane[From].data_q : g_step[step-1].g_lane[lane].data_q;
            distance_q <= arrives ? g_step[step-1].g_lane[From].distance_q : g_step[step-1].g_lane[lane].distance_q;
            used_q <= arrives || stays;
          end
        end
      end

      if (step == Steps) begin : g_out
        logic [Steps-1:0] unused_distance;
        assign unused_distance = distance_q;
        assign out_tdata_o[lane*32+:32] = data_q;
        assign out_tkeep_o[lane*4+:4] = {4{used_q}};
      end
    end
  end
endmodule
