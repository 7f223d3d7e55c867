<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="The gate" tests="9" skipped="0" failures="1" errors="0" timestamp="2026-12-31T05:53:43.503Z" time="0.152">
  <properties/>
  <testcase name="shuts()" classname="road.GateTest" time="0.016"/>
  <testcase name="[1] 4" classname="road.GateTest" time="0.026"/>
  <testcase name="[2] 5" classname="road.GateTest" time="0.001"/>
  <testcase name="repetition 1 of 2" classname="road.GateTest" time="0.001"/>
  <testcase name="repetition 2 of 2" classname="road.GateTest" time="0.002"/>
  <testcase name="jams()" classname="road.GateTest" time="0.008">
    <failure message="org.opentest4j.AssertionFailedError: " type="org.opentest4j.AssertionFailedError"></failure>
  </testcase>
  <testcase name="opens at dawn" classname="road.GateTest" time="0.001"/>
  <testcase name="a car pays 1" classname="road.GateTest" time="0.005"/>
  <testcase name="a bus pays 2" classname="road.GateTest" time="0.001"/>
</testsuite>
