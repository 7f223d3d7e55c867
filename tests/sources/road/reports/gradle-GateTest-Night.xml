<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="at night" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-31T05:53:43.662Z" time="0.001">
  <properties/>
  <testcase name="locks()" classname="road.GateTest$Night" time="0.001"/>
</testsuite>
