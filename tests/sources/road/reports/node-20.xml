<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="gate" time="0.002982" disabled="0" errors="0" tests="2" failures="1" skipped="0">
		<testcase name="opens" time="0.000891" classname="test"/>
		<testsuite name="at night" time="0.000749" disabled="0" errors="0" tests="1" failures="1" skipped="0">
			<testcase name="opens" time="0.000386" classname="test" failure="shut">
				<failure type="testCodeFailure" message="shut"></failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testsuite name="Gate" time="0.001548" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="has a name" time="0.000176" classname="test"/>
	</testsuite>
	<testsuite name="toll" time="0.001140" disabled="0" errors="0" tests="2" failures="0" skipped="1">
		<testcase name="is paid" time="0.000191" classname="test"/>
		<testcase name="on Windows" time="0.000210" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="bridge" time="0.000604" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="rises" time="0.000218" classname="test"/>
	</testsuite>
	<testsuite name="ferry" time="0.000649" disabled="0" errors="0" tests="1" failures="1" skipped="0">
		<testcase name="sinks" time="0.000206" classname="test" failure="leak">
			<failure type="testCodeFailure" message="leak"></failure>
		</testcase>
	</testsuite>
	<testsuite name="tunnel" time="0.000585" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="is lit" time="0.000229" classname="test"/>
	</testsuite>
	<!-- tests 12 -->
	<!-- suites 3 -->
	<!-- pass 6 -->
	<!-- fail 4 -->
	<!-- cancelled 0 -->
	<!-- skipped 2 -->
	<!-- todo 0 -->
	<!-- duration_ms 163.946852 -->
</testsuites>
