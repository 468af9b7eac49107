<?xml version="1.0" encoding="UTF-8"?>
{% macro material(text, type="html") %}<material><mattext texttype="text/{{ type }}">{{ text }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro chose(id, number) %}<varequal respident="response1">{{ id }}_{{ number }}</varequal>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ ident }}" title="{{ title }}">
    <qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
    <section ident="root_section">
    {% for name, items in groups.items() %}
      <section ident="{{ ident }}_{{ name }}" title="{{ name }}">
        <selection_ordering>
          <selection>
            <selection_number>1</selection_number>
            <selection_extension><points_per_item>1</points_per_item></selection_extension>
          </selection>
        </selection_ordering>
        {% for item in items %}
        {% set id = ident ~ "_" ~ name ~ "_" ~ loop.index %}
        <item ident="{{ id }}" title="{{ name }} {{ loop.index }}">
          <itemmetadata>
            <qtimetadata>
              {{ field("question_type", item.form ~ "_question") }}
              {{ field("points_possible", 1) }}
            </qtimetadata>
          </itemmetadata>
          <presentation>
            {{ material(item.text) }}
            {% if item.options %}
            <response_lid ident="response1" rcardinality="{{ 'Multiple' if item.form == 'multiple_answers' else 'Single' }}">
              <render_choice>
                {% for option in item.options %}
                <response_label ident="{{ id }}_{{ loop.index }}">{{ material(option.text, "plain" if item.form == "true_false" else "html") }}</response_label>
                {% endfor %}
              </render_choice>
            </response_lid>
            {% else %}
            <response_str ident="response1" rcardinality="Single">
              <render_fib fibtype="{{ 'Decimal' if item.bounds else 'String' }}"><response_label ident="answer1"/></render_fib>
            </response_str>
            {% endif %}
          </presentation>
          <resprocessing>
            <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
            <respcondition continue="Yes">
              <conditionvar><other/></conditionvar>
              <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
            </respcondition>
            {% for option in item.options %}
            {% if option.why %}
            <respcondition continue="Yes">
              <conditionvar>{{ chose(id, loop.index) }}</conditionvar>
              <displayfeedback feedbacktype="Response" linkrefid="{{ id }}_{{ loop.index }}_fb"/>
            </respcondition>
            {% endif %}
            {% endfor %}
            {% if item.form != "essay" %}
            <respcondition continue="No">
              <conditionvar>
                {% if item.bounds %}
                <vargte respident="response1">{{ item.bounds[0] }}</vargte>
                <varlte respident="response1">{{ item.bounds[1] }}</varlte>
                {% elif item.form == "multiple_answers" %}
                <and>
                  {% for option in item.options %}
                  {% if option.right %}
                  {{ chose(id, loop.index) }}
                  {% else %}
                  <not>{{ chose(id, loop.index) }}</not>
                  {% endif %}
                  {% endfor %}
                </and>
                {% else %}
                {% for option in item.options %}
                {% if option.right %}
                {{ chose(id, loop.index) }}
                {% endif %}
                {% endfor %}
                {% endif %}
              </conditionvar>
              <setvar action="Set" varname="SCORE">100</setvar>
            </respcondition>
            {% endif %}
          </resprocessing>
          <itemfeedback ident="general_fb"><flow_mat>{{ material(item.explanation) }}</flow_mat></itemfeedback>
          {% for option in item.options %}
          {% if option.why %}
          <itemfeedback ident="{{ id }}_{{ loop.index }}_fb"><flow_mat>{{ material(option.why) }}</flow_mat></itemfeedback>
          {% endif %}
          {% endfor %}
        </item>
        {% endfor %}
      </section>
    {% endfor %}
    </section>
  </assessment>
</questestinterop>
