<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="road.GateTest" time="0.116" tests="10" errors="0" skipped="0" failures="1">
  <testcase name="shuts" classname="road.GateTest" time="0.022"/>
  <testcase name="counts{int}[1]" classname="road.GateTest" time="0.021"/>
  <testcase name="counts{int}[2]" classname="road.GateTest" time="0.001"/>
  <testcase name="swings[1]" classname="road.GateTest" time="0.001"/>
  <testcase name="swings[2]" classname="road.GateTest" time="0.002"/>
  <testcase name="jams" classname="road.GateTest" time="0.006">
    <failure type="org.opentest4j.AssertionFailedError:"></failure>
  </testcase>
  <testcase name="opens" classname="road.GateTest" time="0.001"/>
  <testcase name="charges{String, int}[1]" classname="road.GateTest" time="0.01"/>
  <testcase name="charges{String, int}[2]" classname="road.GateTest" time="0"/>
  <testcase name="locks" classname="road.GateTest$Night" time="0"/>
</testsuite>
