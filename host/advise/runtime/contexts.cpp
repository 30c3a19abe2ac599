#include "host/advise/runtime/contexts.hpp"

#include <atomic>

namespace starling::advise {

struct abi::Edge {
  Context* callee;
  Edge* next;
};

namespace runtime {
namespace {

using abi::Context;
using abi::Site;

constexpr std::size_t kMaxContextBytes = std::size_t{2} << 30;

std::atomic<std::uint64_t> latest_id;

std::uint64_t* counters_of(Context* context) { return reinterpret_cast<std::uint64_t*>(context + 1); }
Site* sites_of(Context* context) { return reinterpret_cast<Site*>(counters_of(context) + context->blocks); }

}  // namespace

Context* Contexts::create(Site& site, const Context& model) {
  if (arena_.used() > kMaxContextBytes) give_up("the program's chains of calls take more than 2 GiB to count");
  auto* context = arena_.take<Context>(model.blocks * sizeof(std::uint64_t) + model.sites * sizeof(Site));
  *context = model;
  context->caller = &site;
  context->id = ++latest_id;
  std::fill_n(sites_of(context), model.sites, Site{.latest = &no_context, .owner = context});
  *end_ = context;
  end_ = &context->next;
  return context;
}

Context* Contexts::find(Site& site, const Context& model) {
  for (const abi::Edge* edge = site.edges; edge != nullptr; edge = edge->next) {
    if (edge->callee->function == model.function) return site.latest = edge->callee;
  }
  Context* active = site.owner;
  while (active != nullptr && active->function != model.function) active = active->caller->owner;
  if (active != nullptr && (site.returns_to == 0 || active->id < site.returns_to)) site.returns_to = active->id;
  auto* edge = arena_.take<abi::Edge>();
  *edge = {active != nullptr ? active : create(site, model), site.edges};
  site.edges = edge;
  return site.latest = edge->callee;
}

void Contexts::write(std::FILE* file) const {
  for (Context* context = first_; context != nullptr; context = context->next) {
    abi::ContextRecord record{context->id, context->function, abi::kNoParent, 0};
    if (Context* parent = context->caller->owner) {
      record.parent = parent->id;
      record.site = context->caller - sites_of(parent);
    }
    write_record(file, abi::Record::context, record);
    std::fwrite(counters_of(context), sizeof(std::uint64_t), context->blocks, file);
    for (std::uint64_t i = 0; i < context->sites; ++i)
      std::fwrite(&sites_of(context)[i].returns_to, sizeof(std::uint64_t), 1, file);
  }
}

}  // namespace runtime
}  // namespace starling::advise
