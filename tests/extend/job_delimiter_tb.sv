// Sends jobs of every length up to a few beats, with gaps and a soft reset in mid-job, and checks each `tlast`.
module job_delimiter_tb;
  logic clk = 0, rst = 1;
  int finished = 0;

  always #1 clk = !clk;
  initial #4 rst = 0;

  for (genvar width = 3; width <= 5; width++) begin : g_width
    localparam int Bytes = 1 << width;
    logic [Bytes*8-1:0] data;
    logic taken = 0, written = 0, last;

    job_delimiter #(
        .Bytes(Bytes)
    ) u_delimiter (
        .clk_i    (clk),
        .rst_i    (rst),
        .address_i(13'(shell_map_pkg::RegReset)),
        .wdata_i  (1),
        .written_i(written),
        .tdata_i  (data),
        .taken_i  (taken),
        .tlast_o  (last)
    );

    initial begin
      #6;
      for (int length = 0; length < 200; length++) begin
        for (int at = 0; at < (length % 7 == 3 ? 40 : 64 + length); at += Bytes) begin
          @(negedge clk);
          for (int word = 0; word < Bytes / 4; word++) data[word*32+:32] = at / 4 + word == 2 ? length : $urandom;
          taken = 0;
          if (at % 3 == 1) @(negedge clk);
          taken = 1;
          if (last != (at + Bytes >= 64 + length)) $fatal(1, "%0d bytes a beat, length %0d, at %0d", Bytes, length, at);
        end
        if (length % 7 == 3) begin
          @(negedge clk) {taken, written} = 2'b01;
          @(negedge clk) written = 0;
          @(negedge clk);
        end
      end
      finished++;
      if (finished == 3) $finish;
    end
  end
endmodule
