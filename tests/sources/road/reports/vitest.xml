<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="11" failures="1" errors="0" time="0.007255485">
    <testsuite name="web/gate.test.js" timestamp="2026-12-31T05:53:17.502Z" tests="11" failures="1" errors="0" skipped="0" time="0.007255485">
        <testcase classname="web/gate.test.js" name="Gate &gt; opens" time="0.000861054">
        </testcase>
        <testcase classname="web/gate.test.js" name="Gate &gt; is 100% of 1" time="0.000189886">
        </testcase>
        <testcase classname="web/gate.test.js" name="Gate &gt; is 100% of 2" time="0.000096661">
        </testcase>
        <testcase classname="web/gate.test.js" name="Gate &gt; lets a &apos;car&apos; pass" time="0.000090641">
        </testcase>
        <testcase classname="web/gate.test.js" name="Gate &gt; lets a &apos;bus&apos; pass" time="0.000184536">
        </testcase>
        <testcase classname="web/gate.test.js" name="north lane &gt; is free" time="0.000102773">
        </testcase>
        <testcase classname="web/gate.test.js" name="north lane &gt; is paved" time="0.000128331">
        </testcase>
        <testcase classname="web/gate.test.js" name="south lane &gt; is free" time="0.000080131">
        </testcase>
        <testcase classname="web/gate.test.js" name="south lane &gt; is paved" time="0.003860379">
            <failure message="mud" type="Error"></failure>
        </testcase>
        <testcase classname="web/gate.test.js" name="costs 2" time="0.000124413">
        </testcase>
        <testcase classname="web/gate.test.js" name="costs 4" time="0.000071545">
        </testcase>
    </testsuite>
</testsuites>
