#include <pthread.h>

#include <future>
#include <system_error>

#include "host/estimate/front/front.hpp"

namespace starling::estimate {

void run_on_deep_stack(const std::function<void()>& work) {
  constexpr std::size_t kStackBytes = std::size_t{2} << 30;  // Only address space, until it is used.
  std::packaged_task<void()> task(work);
  std::future<void> outcome = task.get_future();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto run = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot reserve a 2 GiB stack");
  pthread_join(thread, nullptr);
  outcome.get();
}

}  // namespace starling::estimate
