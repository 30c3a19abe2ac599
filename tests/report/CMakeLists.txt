starling_add_test(report report_test.cpp)
