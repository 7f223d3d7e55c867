<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="road.TollTest" tests="3" skipped="0" failures="0" errors="0" timestamp="2026-12-31T05:53:43.669Z" time="0.012">
  <properties/>
  <testcase name="[1] 2" classname="road.TollTest" time="0.0"/>
  <testcase name="[1] 1" classname="road.TollTest" time="0.0"/>
  <testcase name="is paid once" classname="road.TollTest" time="0.0"/>
</testsuite>
