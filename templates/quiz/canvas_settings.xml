<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description></description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ groups | length }}</points_possible>
  <allowed_attempts>1</allowed_attempts>
  <scoring_policy>keep_highest</scoring_policy>
  <shuffle_answers>true</shuffle_answers>
  {# Results hold the worked answers, so the instructor decides when they are shown. #}
  <hide_results>always</hide_results>
  <show_correct_answers>false</show_correct_answers>
  <available>false</available>
</quiz>
