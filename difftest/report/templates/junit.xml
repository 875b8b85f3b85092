<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="difftest">
{% for suite, tests in suites.items() %}
  {% set outcomes = tests | map(attribute="outcome") | list %}
  <testsuite name="{{ suite }}" tests="{{ tests | length }}" failures="{{ outcomes.count('failure') }}" errors="{{ outcomes.count('error') }}" skipped="{{ outcomes.count('skipped') }}">
  {% for test in tests %}
    <testcase classname="difftest.{{ suite }}" name="{{ test.name }}">
    {% if test.outcome %}
      <{{ test.outcome }} message="{{ test.message }}">{{ test.text }}</{{ test.outcome }}>
    {% endif %}
    </testcase>
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
