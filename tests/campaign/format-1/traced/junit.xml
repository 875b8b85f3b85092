<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="difftest">
  <testsuite name="vplan" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="difftest.vplan" name="2 cases judged">
    </testcase>
  </testsuite>
</testsuites>
