# Figures from Deußer, Sparrenberg and Sifa, "Evaluating and Benchmarking the System One Model Jev", arXiv:2609.37647
# (2026), for jev-1.13.0, Qwen3.8-27B and Gemma-4-E4B. They were made with the study's own wording of the questions.
models: [Jev, Qwen, Gemma]
pooled_ece:
  choice: [0.028, 0.063, 0.208]
  yes_no: [0.052, 0.113, 0.123]
  multi_label: [0.168, 0.119, 0.161]
data_sets:
  ag-news: {metric: accuracy, examples: 7600, values: [0.885, 0.867, 0.862], jev_ci: [0.878, 0.891]}
  imdb: {metric: accuracy, examples: 25000, values: [0.965, 0.965, 0.956], jev_ci: [0.963, 0.967]}
  rotten-tomatoes: {metric: accuracy, examples: 1066, values: [0.933, 0.932, 0.901], jev_ci: [0.917, 0.947]}
  sst2: {metric: accuracy, examples: 872, values: [0.964, 0.954, 0.952], jev_ci: [0.951, 0.975]}
  emotion: {metric: accuracy, examples: 2000, values: [0.585, 0.571, 0.569], jev_ci: [0.563, 0.605]}
  financial-phrasebank: {metric: accuracy, examples: 970, values: [0.73, 0.677, 0.652], jev_ci: [0.699, 0.756]}
  sms-spam: {metric: f1, examples: 5574, values: [0.938, 0.94, 0.902], jev_ci: [0.924, 0.95]}
  language-id: {metric: accuracy, examples: 10000, values: [0.996, 0.998, 0.987], jev_ci: [0.995, 0.997]}
  goemotions: {metric: macro_f1, examples: 5427, values: [0.243, 0.255, 0.211], jev_ci: [0.236, 0.249]}
  banking77: {metric: accuracy, examples: 3076, values: [0.797, 0.774, 0.67], jev_ci: [0.782, 0.812]}
  clinc150: {metric: accuracy, examples: 5500, values: [0.895, 0.888, 0.683], jev_ci: [0.885, 0.902]}
  sib200: {metric: accuracy, examples: 41820, values: [0.815, 0.8, 0.761], jev_ci: [0.812, 0.819]}
  anli: {metric: accuracy, examples: 3200, values: [0.739, 0.74, 0.539], jev_ci: [0.725, 0.754]}
  afrixnli: {metric: accuracy, examples: 10800, values: [0.64, 0.636, 0.515], jev_ci: [0.631, 0.65]}
  paws: {metric: accuracy, examples: 8000, values: [0.85, 0.836, 0.741], jev_ci: [0.842, 0.857]}
  llm-aggrefact: {metric: mean_balanced_accuracy, examples: 29320, values: [0.786, 0.769, 0.756], jev_ci: [0.776, 0.796]}
  boolq: {metric: accuracy, examples: 3270, values: [0.913, 0.876, 0.822], jev_ci: [0.904, 0.922]}
  belebele: {metric: accuracy, examples: 109800, values: [0.867, 0.778, 0.684], jev_ci: [0.865, 0.869]}
  pubmedqa: {metric: accuracy, examples: 1000, values: [0.787, 0.732, 0.672], jev_ci: [0.762, 0.812]}
  mmlu: {metric: accuracy, examples: 14042, values: [0.918, 0.817, 0.674], jev_ci: [0.913, 0.923]}
  ceval: {metric: accuracy, examples: 12342, values: [0.839, 0.794, 0.537], jev_ci: [0.832, 0.846]}
  bigbench: {metric: accuracy, examples: 13228, values: [0.814, 0.75, 0.648], jev_ci: [0.808, 0.821]}
  hellaswag: {metric: accuracy, examples: 10042, values: [0.955, 0.949, 0.829], jev_ci: [0.951, 0.959]}
  winogrande: {metric: accuracy, examples: 1267, values: [0.914, 0.763, 0.616], jev_ci: [0.899, 0.93]}
  arc: {metric: accuracy, examples: 3548, values: [0.988, 0.98, 0.932], jev_ci: [0.984, 0.991]}
  commonsenseqa: {metric: accuracy, examples: 1221, values: [0.882, 0.856, 0.749], jev_ci: [0.864, 0.9]}
  art: {metric: accuracy, examples: 1532, values: [0.839, 0.849, 0.778], jev_ci: [0.819, 0.858]}
  toxigen: {metric: accuracy, examples: 940, values: [0.878, 0.832, 0.806], jev_ci: [0.857, 0.898]}
  openai-moderation: {metric: mean_auprc, examples: 1680, values: [0.717, 0.708, 0.576], jev_ci: [0.675, 0.759]}
  toxicchat: {metric: f1, examples: 5083, values: [0.786, 0.779, 0.703], jev_ci: [0.753, 0.821]}
  prompt-injections: {metric: accuracy, examples: 116, values: [0.741, 0.767, 0.664], jev_ci: [0.664, 0.828]}
  agb-de: {metric: f1, examples: 755, values: [0.204, 0.0, 0.066], jev_ci: [0.122, 0.282]}
  unfair-tos: {metric: micro_f1, examples: 1607, values: [0.499, 0.582, 0.302], jev_ci: [0.449, 0.544]}
  stsb: {metric: spearman, examples: 1379, values: [0.89, 0.896, 0.814], jev_ci: [0.879, 0.901]}
  sst5: {metric: accuracy, examples: 2210, values: [0.579, 0.575, 0.528], jev_ci: [0.56, 0.599]}
  summeval: {metric: spearman_in_groups, examples: 1600, values: [0.554, 0.54, 0.461], jev_ci: [0.523, 0.571]}
  helpsteer2: {metric: spearman, examples: 1038, values: [0.412, 0.443, 0.385], jev_ci: [0.38, 0.444]}
