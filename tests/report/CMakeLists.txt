starling_add_test(report html_test.cpp report_test.cpp)
