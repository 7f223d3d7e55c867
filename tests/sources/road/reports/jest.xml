<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="11" failures="1" errors="0" time="0.383">
  <testsuite name="Gate" errors="0" failures="1" skipped="0" timestamp="2026-12-31T05:53:19" time="0.267" tests="11">
    <testcase classname="Gate opens" name="Gate opens" time="0.003" file="web/gate.test.js">
    </testcase>
    <testcase classname="Gate is 100% of 1" name="Gate is 100% of 1" time="0.001" file="web/gate.test.js">
    </testcase>
    <testcase classname="Gate is 100% of 2" name="Gate is 100% of 2" time="0" file="web/gate.test.js">
    </testcase>
    <testcase classname="Gate lets a car pass" name="Gate lets a car pass" time="0" file="web/gate.test.js">
    </testcase>
    <testcase classname="Gate lets a bus pass" name="Gate lets a bus pass" time="0.001" file="web/gate.test.js">
    </testcase>
    <testcase classname="north lane is free" name="north lane is free" time="0.001" file="web/gate.test.js">
    </testcase>
    <testcase classname="north lane is paved" name="north lane is paved" time="0" file="web/gate.test.js">
    </testcase>
    <testcase classname="south lane is free" name="south lane is free" time="0" file="web/gate.test.js">
    </testcase>
    <testcase classname="south lane is paved" name="south lane is paved" time="0.001" file="web/gate.test.js">
      <failure></failure>
    </testcase>
    <testcase classname=" costs 2" name=" costs 2" time="0.002" file="web/gate.test.js">
    </testcase>
    <testcase classname=" costs 4" name=" costs 4" time="0" file="web/gate.test.js">
    </testcase>
  </testsuite>
</testsuites>
