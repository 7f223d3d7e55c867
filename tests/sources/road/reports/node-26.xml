<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="gate" time="0.003594" disabled="0" errors="0" tests="2" failures="1" skipped="0" timestamp="2026-12-31T05:53:16.379Z">
		<testcase name="opens" time="0.001064" classname="gate" file="/home/ci/road/web/node.test.mjs"/>
		<testsuite name="at night" time="0.000782" disabled="0" errors="0" tests="1" failures="1" skipped="0" timestamp="2026-12-31T05:53:16.376Z">
			<testcase name="opens" time="0.000459" classname="gate.at night" file="/home/ci/road/web/node.test.mjs" failure="shut">
				<failure type="testCodeFailure" message="shut"></failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testsuite name="Gate" time="0.000368" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2026-12-31T05:53:16.383Z">
		<testcase name="has a name" time="0.000158" classname="Gate" file="/home/ci/road/web/node.test.mjs"/>
	</testsuite>
	<testsuite name="toll" time="0.000972" disabled="0" errors="0" tests="2" failures="0" skipped="1" timestamp="2026-12-31T05:53:16.385Z">
		<testcase name="is paid" time="0.000164" classname="toll" file="/home/ci/road/web/node.test.mjs"/>
		<testcase name="on Windows" time="0.000224" classname="toll" file="/home/ci/road/web/node.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="bridge" time="0.000546" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2026-12-31T05:53:16.385Z">
		<testcase name="rises" time="0.000178" classname="bridge" file="/home/ci/road/web/node.test.mjs"/>
	</testsuite>
	<testsuite name="ferry" time="0.000568" disabled="0" errors="0" tests="1" failures="1" skipped="0" timestamp="2026-12-31T05:53:16.386Z">
		<testcase name="sinks" time="0.000225" classname="ferry" file="/home/ci/road/web/node.test.mjs" failure="leak">
			<failure type="testCodeFailure" message="leak"></failure>
		</testcase>
	</testsuite>
	<testsuite name="tunnel" time="0.000440" disabled="0" errors="0" tests="1" failures="0" skipped="0" timestamp="2026-12-31T05:53:16.386Z">
		<testcase name="is lit" time="0.000194" classname="tunnel" file="/home/ci/road/web/node.test.mjs"/>
	</testsuite>
	<!-- tests 12 -->
	<!-- suites 3 -->
	<!-- pass 6 -->
	<!-- fail 4 -->
	<!-- cancelled 0 -->
	<!-- skipped 2 -->
	<!-- todo 0 -->
	<!-- duration_ms 189.248596 -->
</testsuites>
