#include "map/read/readers.h"

namespace meniscus {

Graph demoGraph() {
  return map::parseDot(R"(digraph {
    gateway  [pos="0,4,0"]
    web      [pos="-2.2,2.9,0.8"]
    api      [pos="1.9,2.8,-0.6"]
    cache    [pos="-3.1,0.9,-0.5"]
    queue    [pos="0,1.5,0.7"]
    worker   [pos="2.9,0.7,0.4"]
    database [pos="-0.3,-0.5,-0.3" capacity=160]
    gateway -> web -> cache -> database
    gateway -> api -> queue -> worker -> database
    web -> queue
  })",
                       "demo");
}

}  // namespace meniscus
