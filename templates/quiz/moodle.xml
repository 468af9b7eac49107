<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, questions in categories.items() %}
  <question type="category">
    <category><text>{{ path }}</text></category>
  </question>
  {% for name, question in questions.items() %}
  <question type="{{ question.type }}">
    <name><text>{{ name }}</text></name>
    <questiontext format="html"><text>{{ question.text }}</text></questiontext>
    <generalfeedback format="html"><text>{{ question.explanation }}</text></generalfeedback>
    <defaultgrade>1</defaultgrade>
    {% if question.type == "multichoice" %}
    <single>{{ "false" if question.many else "true" }}</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>abc</answernumbering>
    {% elif question.type == "essay" %}
    <responseformat>editor</responseformat>
    <graderinfo format="html"><text>{{ question.model }}</text></graderinfo>
    {% endif %}
    {% for answer in question.answers %}
    <answer fraction="{{ '%.7g' % answer.percent }}" format="{{ 'html' if question.type == 'multichoice' else 'moodle_auto_format' }}">
      <text>{{ answer.text }}</text>
      <feedback format="html"><text>{{ answer.why }}</text></feedback>
      {% if answer.tolerance is not none %}
      <tolerance>{{ '%.12g' % answer.tolerance }}</tolerance>
      {% endif %}
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
