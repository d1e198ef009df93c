problem_format_version: "2023-07-draft"
type: ["{% if spec.scoring.is_some() %}scoring{% else %}pass-fail{% endif %}"{% if spec.is_interactive() %},"interactive"{% endif %}]
name: {{ name }}
uuid: "{{ uuid }}"
keywords: {{ keywords }}
limits:
  time_limit: {{ "{:?}"|format(seconds) }}
  memory: {{ spec.limits.memory_mib }}
  output: {{ spec.limits.output_mib }}
{%- if !spec.limits.time_ms.is_multiple_of(1000) %}
  time_resolution: 0.001
{%- endif %}
{%- if let Some(kib) = spec.limits.code_kib %}
  code: {{ kib }}
{%- endif %}
{%- if let Some(seconds) = spec.limits.compilation_seconds %}
  compilation_time: {{ seconds }}
{%- endif %}
{%- if let Some(mib) = spec.limits.compilation_memory_mib %}
  compilation_memory: {{ mib }}
{%- endif %}
{%- if let Some(seconds) = spec.limits.validation_seconds %}
  validation_time: {{ seconds }}
{%- endif %}
{%- if let Some(mib) = spec.limits.validation_memory_mib %}
  validation_memory: {{ mib }}
{%- endif %}
{%- if let Some(mib) = spec.limits.validation_output_mib %}
  validation_output: {{ mib }}
{%- endif %}
