// Writes seeded random RTL. Usage: random_rtl FILE FIRST_SEED COUNT.
// The top, random_top, holds a module for each seed and makes its own stimulus. Its output has 64 bits of each.
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace {

struct Signal {
  std::string name;
  int width = 1;
};

/// Fills in a pattern. An upper-case letter after '%' stands for something random; see expand().
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string module(const std::string& name) {
    std::string text =
        "module " + name + " (input logic clk, rst, input logic [63:0] in, output logic [63:0] out);\n" + kPrelude;
    signals_ = {{"in", 64}, {"pair", 12}};
    std::vector<Signal> registers(4);
    for (int i = 0; i < 4; ++i) registers[i] = declare("r" + std::to_string(i), " = 0", text);
    signals_.insert(signals_.end(), registers.begin(), registers.end());
    for (int i = 0; i < 3; ++i) {
      targets_ = {declare("c" + std::to_string(i), "", text)};
      assignment_ = " = ";
      text += expand("always_comb begin %T = %E;", 2);
      signals_.push_back(targets_[0]);
      text += expand(" %S end\n", 3);
    }
    targets_ = {registers[0], registers[1]};
    assignment_ = " <= ";
    text += expand("always @(posedge clk) begin %S %S pair.hi <= 5'(%E); pair.lo[%I] <= %B; end\n", 3);
    targets_ = {registers[2]};
    text += expand("always @(posedge clk or posedge rst) if (rst) r2 <= %K; else %S\n", 3);
    targets_ = {registers[3]};
    text += expand("always @(posedge clk) begin t = 8'(%E); if (%B) t += 8'(%E); r3 <= t; %S end\n", 2);
    text += expand("always @(posedge clk) if (%B) ram[%J] <= 8'(%E); else if (%B) ram[%J][5:2] <= 4'(%E);\n", 2);
    text += expand("always @(posedge clk) begin file[%I] <= 8'(%E); if (%B) file[%I][%I] <= %B; end\n", 2);
    text += expand("always @(posedge clk) if (%B) window[in[3:0] +: 6] <= 6'(%E);", 2);
    text += expand(" else window[{%J, %B} + 9 -: 7] <= 7'(%E);\n", 1);
    text += expand(
        "always_comb begin picture = 0; for (int i = 0; i < 70; i++)"
        " if (in[9:0] >= 14 * i && in[9:0] < 14 * i + 9) picture = 3'(i * i + %K); end\n",
        0);
    text += expand(
        "always_comb case (%J) 0: shared = r0 + %E; 1: shared = r0 - %V; 2: shared = %V + r0; 3: shared = r1 * %V;"
        " 4: shared = %V * r1; 5: shared = %V / 8'd7; 6: shared = %V / 8'd7;"
        " default: shared = %B ? r2 + r3 * %V : r2 + r3 * %V; endcase\n",
        1);
    text += expand("always @(posedge clk) if (count < %K) count <= count + %K; else count <= %V >> %P;\n", 1);
    text += "assign out = 64'(window) ^ 64'(picture) ^ 64'(shared) ^ 64'(count)";
    for (const Signal& signal : signals_) text += " ^ 64'(" + signal.name + ")";
    return text + ";\nendmodule\n";
  }

 private:
  static constexpr const char* kPrelude = R"(
typedef struct packed { logic signed [4:0] hi; logic [6:0] lo; } pair_t;
pair_t pair = 0;
logic [31:0] window = 0;
logic [2:0] picture;
logic [23:0] shared;
logic [10:0] count = 0;
logic [7:0] t, ram [8], file [0:3] = '{1, 2, 3, 4};
localparam logic [5:0] Table [4] = '{7, 21, 42, 63};
wire [0:15] rising = in[40:25];
initial for (int i = 0; i < 8; i++) ram[i] = 8'(i * 37);
function automatic logic [3:0] first(logic [7:0] bits);
  for (int i = 0; i < 8; i++) begin if (i == 2) continue; if (bits[i]) return 4'(i); end
  return 15;
endfunction
)";

  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  Signal declare(const std::string& name, const std::string& start, std::string& text) {
    const int width = 8 + below(below(3) == 0 ? 33 : 8);
    text += std::string(below(2) == 0 ? "logic signed [" : "logic [") + std::to_string(width - 1) + ":0] " + name +
            start + ";\n";
    return {name, width};
  }

  std::string one_of(const std::vector<const char*>& patterns, int depth) {
    return expand(patterns[below(patterns.size())], depth);
  }

  std::string expression(int depth) {
    if (depth <= 0) return one_of({"%V", "%V", "%V", "%K", "%P", "%P", "pair.hi", "$signed(%P)"}, 0);
    return one_of({"(%E + %E)",
                   "(%E - %E)",
                   "(%E * %E)",
                   "(%E & %E)",
                   "(%E | %E)",
                   "(%E ^ %E)",
                   "(%E ~^ %E)",
                   "(-%E)",
                   "(~%E)",
                   "(%E << %J)",
                   "(%E >> %P)",
                   "(%E >>> %J)",
                   "(%B ? %E : %E)",
                   "{%P, %P}",
                   "{2{%P}}",
                   "%B",
                   "%V",
                   "$signed(%E)",
                   "$unsigned(%E)",
                   "11'(%E)",
                   "(%V / (%P | 3'd1))",
                   "(%V % 7'sd12)",
                   "(%V / 6'sd4)",
                   "(%P % 5'd10)",
                   "ram[%J]",
                   "file[%I]",
                   "Table[%I]",
                   "first(8'(%E))",
                   "in[%J * 4 +: 9]",
                   "in[%J + 9 -: 5]",
                   "rising[%J +: 3]",
                   "rising[%J]",
                   "rising[3:9]",
                   "$countones(%P)"},
                  depth - 1);
  }

  std::string condition(int depth) {
    if (depth <= 0) return "in[" + std::to_string(below(64)) + "]";
    return one_of({"(%E < %E)", "(%E >= %E)", "(%P == %P)", "(%I != 2'd1)", "(%B && %B)", "(%B || !%B)", "(^%P)",
                   "(&%I)", "(%J inside {3'd1, [3'd4:3'd6]})", "%B"},
                  depth - 1);
  }

  std::string statement(int depth) {
    if (depth <= 0)
      return one_of({"%T%=%E;", "%T%=%E;", "%T%=%K;", "%T[%J]%=%B;", "%T[%I +: 4]%=4'(%E);", "%T[6:2]%=%P;"}, 2);
    return one_of({"%S", "begin %S %S end", "begin if (%B) %S end", "if (%B) %S else %S",
                   "case (%I) 0: %S 1, 3: %S endcase", "case (%J) 0: %S 2: %S 5, 6: %S default: %S endcase",
                   "casez (in[9:6]) 4'b1???: %S 4'b?1?0: %S 4'b??11: %S endcase", "case (1'b1) %B: %S %B: %S endcase",
                   "case ({9'd0, in[3:0]} * in[9:7]) 6: %S 12: %S default: %S endcase",
                   "for (int i = 0; i < 4; i++) begin if (in[i + 20]) break; %S end"},
                  depth - 1);
  }

  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '%' || pattern[i + 1] == ' ') {
        text += pattern[i];
        continue;
      }
      const Signal signal = signals_[below(signals_.size())];
      const int low = below(signal.width - 5);
      const auto slice = [&](int width) {
        return signal.name + "[" + std::to_string(low + width - 1) + ":" + std::to_string(low) + "]";
      };
      switch (pattern[++i]) {
        case 'E':
          text += expression(depth);
          break;
        case 'B':
          text += condition(depth);
          break;
        case 'S':
          text += statement(depth);
          break;
        case 'V':
          text += signal.name;
          break;
        case 'P':
          text += slice(1 + below(6));
          break;
        case 'I':
          text += slice(2);
          break;
        case 'J':
          text += slice(3);
          break;
        case 'K':
          text += (below(2) == 0 ? "9'sd" : "8'd") + std::to_string(below(2) == 0 ? below(5) : below(256));
          break;
        case 'T':
          text += targets_[below(targets_.size())].name;
          break;
        default:
          text += assignment_;
      }
    }
    return text;
  }

  std::mt19937 random_;
  std::vector<Signal> signals_, targets_;
  std::string assignment_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const int first = std::stoi(argv[2]), count = std::stoi(argv[3]);
  std::ofstream file(argv[1]);
  for (int i = 0; i < count; ++i) file << Generator(first + i).module("random" + std::to_string(i));
  file << "module random_top (input logic clk, output logic [" << count - 1 << ":0][63:0] out);\n"
       << "logic [63:0] in = 64'h123456789abcdef;\nlogic rst = 0;\n"
       << "always @(posedge clk) in <= in * 64'd6364136223846793005 + (in >> 31);\n"
       << "always @(posedge clk) rst <= in[63:61] == 0;\n";
  for (int i = 0; i < count; ++i) file << "random" << i << " u" << i << " (clk, rst, in, out[" << i << "]);\n";
  file << "endmodule\n";
  return file ? 0 : 1;
}
