# ASRF's Table 1 at one CPU core's budget: each variant goes on from conf/asrf/guided.yaml's run.
name: ablation-small
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=ablation-small
  - ${args_no_hyphens}
parameters:
  config: {value: conf/asrf/addon.yaml}
  seed_everything: {values: [10]}
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
