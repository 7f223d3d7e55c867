<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="2" errors="0" time="11.515975">
	<testsuite tests="8" failures="2" time="0.004000" name="example.org/road/gate" timestamp="2026-12-31T05:53:21Z">
		<testcase classname="example.org/road/gate" name="TestToll/bus" time="0.000000">
			<failure message="Failed" type=""></failure>
		</testcase>
		<testcase classname="example.org/road/gate" name="TestToll" time="0.000000">
			<failure message="Failed" type=""></failure>
		</testcase>
		<testcase classname="example.org/road/gate" name="TestGate/windows" time="0.000000">
			<skipped message="=== RUN   TestGate/windows&#xA;    gate_test.go:7: &#xA;--- SKIP: TestGate/windows (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.org/road/gate" name="TestFerry/windows" time="0.000000">
			<skipped message="=== RUN   TestFerry/windows&#xA;    gate_test.go:21: &#xA;--- SKIP: TestFerry/windows (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.org/road/gate" name="TestGate/opens_at_dawn" time="0.000000"></testcase>
		<testcase classname="example.org/road/gate" name="TestGate" time="0.000000"></testcase>
		<testcase classname="example.org/road/gate" name="TestToll/car" time="0.000000"></testcase>
		<testcase classname="example.org/road/gate" name="TestFerry" time="0.000000"></testcase>
	</testsuite>
</testsuites>
