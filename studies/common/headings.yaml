# Which section each heading opens. Case, accents and end punctuation are ignored.
# A language's first spelling is put back where a heading stands on one side only.
# The assignments are model-labelled, following LISN's Table 2 and the tags of its released corpora.
# A config adds or changes entries under `headings:`.

H1:
  en: [Title, Summary title]
  fr: [Titre]
  de: [Titel]
  zh: [标题]
ABS:
  en: [Abstract, Summary, Highlights, Unlabelled]
  fr: [Résumé, Points saillants]
  de: [Zusammenfassung]
  zh: [摘要]
INT:
  en: [Introduction, Indroduction, Background, Abs background, Context, Problem, Issue, Rationale,
    Local setting, Literature review, Background and objective, Background and objectives,
    Background and purpose, Background and aim, Background and aims, Presenting concern,
    Presenting concerns, Presenting concerns of the patient]
  fr: [Introduction, Contexte, Historique, Problème, Problématique, Environnement local,
    Contexte local, Cadre local, Contexte et objectif, Revue de littérature, Revue de la littérature]
  de: [Einleitung, Hintergrund]
  zh: [引言, 背景]
OBJ:
  en: [Objectives, Objective, Obejctive, Abs objectives, Aim, Aims, Goal, Object, Purpose, Purposes,
    Hypothesis, Study objective, Study objectives, Pedagogical objectives]
  fr: [Objectifs, Objectif, Objet, But, Buts, Hypothèses, Objectifs pédagogiques, Objectif de l’étude]
  de: [Ziel, Ziele, Fragestellung]
  zh: [目的, 目标]
MaM:
  en: [Methods, Method, Methodology, Material and methods, Materials and methods, Material and method,
    Materiel and methods, Methods and materials, Patients and methods, Patients and method,
    Subjects and methods, Design and methods, Measurements and methods, Approach, Design, Study design,
    Setting, Settings, Patients, Participants, Subjects, Population, Intervention, Interventions,
    Measurements, Main outcome measure, Main outcome measures, Outcome measures, Data sources,
    Study selection, Data extraction, Study selection and data extraction,
    Data extraction and synthesis, Search methods, Selection criteria, Data collection and analysis,
    Abs search strategy, Abs selection criteria, Abs data collection, Technics, Corpus]
  fr: [Méthodes, Méthode, Les méthodes, Méthodologie, Matériel et méthodes, Matériel et méthode,
    Matériels et méthodes, Méthodes et matériel, Méthodes et matériels, Patients et méthodes, Approche,
    Démarche, Démarche adoptée, Démarche appliquée, Schéma, Type d’étude, Cadre, Sujets, Mesures,
    Sélection des études, Stratégie de recherche documentaire, Critères de sélection,
    Recueil et analyse des données, Technique]
  de: [Methoden, Methodik, Material und Methoden]
  zh: [方法, 材料与方法]
RES:
  en: [Results, Result, Abs results, Main results, Key results, Findings, Finding, Key findings,
    Principal findings, Relevant changes, Outcomes, Data synthesis, Methods and results,
    Results and conclusions, Observation, Observations, Clinical observation, Clinical case,
    Clinical cases, Case, Case report, Case reports, Case presentation, Clinical features, Diagnosis,
    Diagnoses, Intervention and outcome, Management and outcome]
  fr: [Résultats, Résultat, Résultats principaux, Constats, Changements significatifs,
    Changements pertinents, Modifications pertinentes, Synthèse des données, Méthodes et résultats,
    Résultats et conclusions, Résultats et conclusion, Observation clinique, Observations cliniques,
    Cas clinique, Présentation du cas, Présentation de cas, Résumé clinique,
    Caractéristiques cliniques, Diagnostic, Intervention et résultat]
  de: [Ergebnisse, Befunde]
  zh: [结果, 发现]
CON:
  en: [Conclusion, Conclusions, Abs conclusions, Authors' conclusions, Discussion,
    Discussion-conclusion, Discussion and conclusion, Comments, Commentary, Comments and conclusion,
    Lessons learnt, Lesson learnt, Lessons learned, Limitations, Implications, Clinical implications,
    Recommendations]
  fr: [Conclusion, Conclusions des auteurs, Discussion et conclusion, Commentaires,
    Commentaires et conclusion, Leçons tirées, Enseignements tirés, Limites, Limites de l’étude,
    Implications cliniques, Recommandations]
  de: [Schlussfolgerung, Schlussfolgerungen, Fazit, Diskussion]
  zh: [结论, 讨论]
