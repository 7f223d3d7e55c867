<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="6" failures="1" errors="0" uuid="db37f66b-408c-4e7c-a065-e72c9824f1e7" timestamp="2026-12-31T05:53:34.207+00:00" time="0.113">
    <testsuite name="toll-road::api" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="fares::shuts" classname="toll-road::api" timestamp="2026-12-31T05:53:34.208+00:00" time="0.006">
        </testcase>
    </testsuite>
    <testsuite name="toll-road" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="lane::tests::opens" classname="toll-road" timestamp="2026-12-31T05:53:34.208+00:00" time="0.006">
        </testcase>
    </testsuite>
    <testsuite name="toll-road::slow" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="shuts" classname="toll-road::slow" timestamp="2026-12-31T05:53:34.214+00:00" time="0.006">
        </testcase>
    </testsuite>
    <testsuite name="toll-road::bin/gate" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="opens" classname="toll-road::bin/gate" timestamp="2026-12-31T05:53:34.220+00:00" time="0.012">
        </testcase>
    </testsuite>
    <testsuite name="toll-road::bin/toll-road" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="opens" classname="toll-road::bin/toll-road" timestamp="2026-12-31T05:53:34.232+00:00" time="0.006">
        </testcase>
    </testsuite>
    <testsuite name="toll-road::bin/booth" tests="1" disabled="0" errors="0" failures="1">
        <testcase name="opens" classname="toll-road::bin/booth" timestamp="2026-12-31T05:53:34.214+00:00" time="0.104">
            <failure message="thread &apos;opens&apos; (12794) panicked at tools/booth.rs:5:5" type="test failure with exit code 101"></failure>
        </testcase>
    </testsuite>
</testsuites>
