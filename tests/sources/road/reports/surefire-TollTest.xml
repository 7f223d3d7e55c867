<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="road.TollTest" time="0" tests="3" errors="0" skipped="0" failures="0">
  <testcase name="falls{int}[1]" classname="road.TollTest" time="0"/>
  <testcase name="rises{int}[1]" classname="road.TollTest" time="0"/>
  <testcase name="is_paid_once" classname="road.TollTest" time="0"/>
</testsuite>
