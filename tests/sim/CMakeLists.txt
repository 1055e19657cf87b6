meniscus_test(sim SOURCES adaptive_test.cpp control_test.cpp economy_test.cpp far_test.cpp
  fill_test.cpp gpu_cost_test.cpp gpu_traffic_test.cpp ledger_test.cpp pinned_test.cpp probe_test.cpp
  random_scene_test.cpp rest_test.cpp source_test.cpp time_step_test.cpp traffic_meter.cpp warning_test.cpp world_test.cpp LINKS meniscus_export meniscus_io meniscus_view)
