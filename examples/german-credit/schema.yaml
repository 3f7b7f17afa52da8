# All 20 columns of German Credit, with every phrase written by the schema's owner. The tests and benchmarks use it.
format_version: 1
voice:
  cases: applicants
  verdicts:
    bad: {says: your loan application was declined, would: declined it, welcome: false, observed: had trouble repaying}
    good: {says: your loan application was approved, would: approved it, welcome: true, observed: repaid as agreed}
features:
  checking_account:
    kind: category
    description: checking account
    ordered: true
    change: up
    levels:
      - {value: A11, label: none, says: you have no checking account, name: the lack of a checking account, advisable: false}
      - {value: A12, label: overdrawn, says: your checking account is overdrawn, name: the overdraft, advisable: false}
      - {value: A13, label: 0 to 199 DM, says: your checking account holds less than 200 DM, name: your account balance, phrase: a checking account that holds 0 to 199 DM}
      - value: A14
        label: 200 DM or more, or salary paid in for a year
        says: your checking account gets your salary or holds at least 200 DM
        phrase: at least 200 DM in a checking account
  duration:
    kind: number
    description: loan term
    unit: months
    integer: true
    minimum: 6
    maximum: 72
    step: 3
    change: down
    says: your loan term is {value}
    phrase: a term of {value}
    more: that is longer than {share} of the loans we see
    less: that is shorter than {share} of the loans we see
  credit_history:
    kind: category
    description: credit history
    change: never
    levels:
      - {value: A30, label: late payments in the past, says: you have paid late in the past, name: your late payments}
      - {value: A31, label: critical account or loans elsewhere, says: you have a problem account or loans elsewhere}
      - {value: A32, label: no past loans or all repaid, says: you have no past loans left to repay}
      - {value: A33, label: current loans paid on time so far, says: you have paid your current loans on time so far}
      - {value: A34, label: all loans at this bank repaid on time, says: you have repaid all your loans at this bank on time}
  purpose:
    kind: category
    description: loan purpose
    change: never
    levels:
      - {value: A40, label: other, says: your loan is for an unlisted purpose}
      - {value: A41, label: new car, says: your loan is for a new car}
      - {value: A42, label: used car, says: your loan is for a used car}
      - {value: A43, label: furniture or equipment, says: your loan is for furniture or equipment}
      - {value: A44, label: radio or television, says: your loan is for a radio or television}
      - {value: A45, label: home appliances, says: your loan is for home appliances}
      - {value: A46, label: repairs, says: your loan is for repairs}
      - {value: A48, label: vacation, says: your loan is for a vacation}
      - {value: A49, label: retraining, says: your loan is for retraining}
      - {value: A410, label: business, says: your loan is for a business}
  amount:
    kind: number
    description: loan amount
    unit: DM
    integer: true
    minimum: 250
    maximum: 20000
    step: 50
    change: down
    says: your loan amount is {value}
    phrase: a loan of {value}
    more: that is larger than {share} of the loans we see
    less: that is smaller than {share} of the loans we see
  savings:
    kind: category
    description: savings
    ordered: true
    change: up
    levels:
      - {value: A61, label: none known, says: you have no known savings, name: the lack of savings, advisable: false}
      - {value: A62, label: under 100 DM, says: your savings are under 100 DM, name: your low savings, advisable: false}
      - {value: A63, label: 100 to 499 DM, says: your savings are 100 to 499 DM, phrase: savings of 100 to 499 DM}
      - {value: A64, label: 500 to 999 DM, says: your savings are 500 to 999 DM, phrase: savings of 500 to 999 DM}
      - {value: A65, label: "1,000 DM or more", says: "your savings are at least 1,000 DM", phrase: "savings of at least 1,000 DM"}
  employment:
    kind: category
    description: time in work
    ordered: true
    change: up
    levels:
      - {value: A71, label: unemployed, says: you are out of work, name: being out of work, advisable: false}
      - {value: A72, label: under a year, says: you have been in your job for under a year, name: your short time in the job, advisable: false}
      - {value: A73, label: 1 to 3 years, says: you have been in your job for 1 to 3 years, phrase: 1 to 3 years in your job}
      - {value: A74, label: 4 to 6 years, says: you have been in your job for 4 to 6 years, phrase: 4 to 6 years in your job}
      - {value: A75, label: 7 years or more, says: you have been in your job for at least 7 years, phrase: at least 7 years in your job}
  installment_rate:
    kind: category
    description: repayment share
    change: never
    levels:
      - {value: 4, label: under 20% of spare income, says: your payments would take under 20% of your spare income}
      - {value: 3, label: 20% to 24% of spare income, says: your payments would take 20% to 24% of your spare income}
      - {value: 2, label: 25% to 34% of spare income, says: your payments would take 25% to 34% of your spare income}
      - {value: 1, label: 35% of spare income or more, says: your payments would take at least 35% of your spare income}
  personal_status_sex:
    kind: category
    description: sex and marital status
    change: never
    levels:
      - {value: A91, label: divorced or separated man, says: you are a divorced or separated man}
      - {value: A92, label: single man or non-single woman, says: you are listed as a single man or a non-single woman}
      - {value: A93, label: married or widowed man, says: you are a married or widowed man}
      - {value: A94, label: single woman, says: you are a single woman}
  other_debtors:
    kind: category
    description: guarantor or co-applicant
    levels:
      - {value: A101, label: none, says: you have no guarantor or co-applicant, name: the lack of a guarantor, advisable: false}
      - {value: A102, label: co-applicant, says: you have a co-applicant, name: your co-applicant, phrase: a co-applicant}
      - {value: A103, label: guarantor, says: you have a guarantor, name: your guarantor, phrase: a guarantor}
  residence:
    kind: category
    description: time at address
    change: never
    levels:
      - {value: 1, label: under a year, says: you have lived at your address for under a year}
      - {value: 2, label: 1 to 3 years, says: you have lived at your address for 1 to 3 years}
      - {value: 3, label: 4 to 6 years, says: you have lived at your address for 4 to 6 years}
      - {value: 4, label: 7 years or more, says: you have lived at your address for at least 7 years}
  property:
    kind: category
    description: main asset
    change: never
    levels:
      - {value: A121, label: none known, says: you have no known assets, name: the lack of assets}
      - {value: A122, label: car or other, says: your main asset is a car or the like}
      - {value: A123, label: savings plan or life insurance, says: your main asset is a savings plan or life insurance}
      - {value: A124, label: real estate, says: you own real estate, name: your real estate}
  age:
    kind: number
    description: age
    unit: years
    integer: true
    change: never
    says: your age is {value}
    more: that is older than {share} applicants
    less: that is younger than {share} applicants
  other_plans:
    kind: category
    description: other payment plans
    levels:
      - {value: A141, label: with another bank, says: you have a payment plan with another bank, name: your other payment plan, advisable: false}
      - {value: A142, label: with a store, says: you have a payment plan with a store, name: your store payment plan, advisable: false}
      - {value: A143, label: none, says: you have no other payment plans, name: having no other payment plans, phrase: no other payment plans}
  housing:
    kind: category
    description: housing
    change: never
    levels:
      - {value: A151, label: for free, says: you live rent-free, name: living rent-free}
      - {value: A152, label: rented, says: you rent your home, name: renting your home}
      - {value: A153, label: owned, says: you own your home, name: owning your home}
  number_credits:
    kind: category
    description: number of loans at this bank
    change: never
    levels:
      - {value: 1, label: "1", says: this is your first loan at this bank}
      - {value: 2, label: 2 or 3, says: this is your second or third loan at this bank}
      - {value: 3, label: 4 or 5, says: this is your fourth or fifth loan at this bank}
      - {value: 4, label: 6 or more, says: this is at least your sixth loan at this bank}
  job:
    kind: category
    description: type of job
    change: never
    levels:
      - {value: A171, label: unemployed or unskilled non-resident, says: you are listed as out of work or as an unskilled non-resident}
      - {value: A172, label: unskilled resident, says: your job is listed as unskilled}
      - {value: A173, label: skilled employee or official, says: you are a skilled employee or official}
      - {value: A174, label: "manager, self-employed or highly qualified", says: you are a manager or self-employed or highly qualified}
  dependants:
    kind: category
    description: dependants
    change: never
    levels:
      - {value: 1, label: 0 to 2, says: you have at most 2 dependants, name: your number of dependants}
      - {value: 2, label: 3 or more, says: you have at least 3 dependants}
  telephone:
    kind: category
    description: telephone
    change: never
    levels:
      - {value: A191, label: none, says: you have no phone in your name, name: the lack of a phone}
      - {value: A192, label: in own name, says: you have a phone in your name}
  foreign_worker:
    kind: category
    description: foreign worker status
    change: never
    levels:
      - {value: A201, label: not a foreign worker, says: you are not a foreign worker, name: not being a foreign worker}
      - {value: A202, label: foreign worker, says: you are a foreign worker}
# Labels for letters in other languages. They are model-written: have a native speaker read them before you rely on them.
translations:
  de:
    verdicts:
      bad: {says: Ihr Kreditantrag wurde abgelehnt, observed: Probleme bei der Rückzahlung}
      good: {says: Ihr Kreditantrag wurde bewilligt, observed: Rückzahlung wie vereinbart}
    features:
      checking_account:
        description: Girokonto
        levels: {A11: keines, A12: überzogen, A13: 0 bis 199 DM, A14: mindestens 200 DM oder Gehaltseingang seit einem Jahr}
      duration: {description: Laufzeit, unit: Monate, unit_one: Monat}
      credit_history:
        description: Bisherige Kredite
        levels:
          A30: in der Vergangenheit verspätet gezahlt
          A31: kritisches Konto oder Kredite bei anderen Banken
          A32: keine früheren Kredite oder alle zurückgezahlt
          A33: laufende Kredite bisher pünktlich bedient
          A34: alle Kredite bei dieser Bank pünktlich zurückgezahlt
      purpose:
        description: Verwendungszweck
        levels:
          A40: Sonstiges
          A41: Neuwagen
          A42: Gebrauchtwagen
          A43: Möbel oder Einrichtung
          A44: Radio oder Fernseher
          A45: Haushaltsgeräte
          A46: Reparaturen
          A48: Urlaub
          A49: Umschulung
          A410: Betrieb
      amount: {description: Kreditbetrag}
      savings:
        description: Ersparnisse
        levels: {A61: keine bekannt, A62: unter 100 DM, A63: 100 bis 499 DM, A64: 500 bis 999 DM, A65: 1.000 DM oder mehr}
      employment:
        description: Dauer der Beschäftigung
        levels: {A71: arbeitslos, A72: unter einem Jahr, A73: 1 bis 3 Jahre, A74: 4 bis 6 Jahre, A75: 7 Jahre oder mehr}
      installment_rate:
        description: Anteil der Rate am verfügbaren Einkommen
        levels: {4: unter 20 %, 3: 20 bis 24 %, 2: 25 bis 34 %, 1: 35 % oder mehr}
      personal_status_sex:
        description: Geschlecht und Familienstand
        levels:
          A91: geschiedener oder getrennt lebender Mann
          A92: lediger Mann oder nicht ledige Frau
          A93: verheirateter oder verwitweter Mann
          A94: ledige Frau
      other_debtors:
        description: Bürge oder Mitantragsteller
        levels: {A101: keiner, A102: Mitantragsteller, A103: Bürge}
      residence:
        description: Wohndauer an der Anschrift
        levels: {1: unter einem Jahr, 2: 1 bis 3 Jahre, 3: 4 bis 6 Jahre, 4: 7 Jahre oder mehr}
      property:
        description: Größter Vermögenswert
        levels: {A121: keiner bekannt, A122: Auto oder Sonstiges, A123: Sparvertrag oder Lebensversicherung, A124: Immobilie}
      age: {description: Alter, unit: Jahre, unit_one: Jahr}
      other_plans:
        description: Weitere Ratenkredite
        levels: {A141: bei einer anderen Bank, A142: bei einem Händler, A143: keine}
      housing:
        description: Wohnsituation
        levels: {A151: mietfrei, A152: zur Miete, A153: Wohneigentum}
      number_credits:
        description: Zahl der Kredite bei dieser Bank
        levels: {1: "1", 2: 2 oder 3, 3: 4 oder 5, 4: 6 oder mehr}
      job:
        description: Art der Tätigkeit
        levels:
          A171: arbeitslos oder ungelernt ohne Wohnsitz im Inland
          A172: ungelernt mit Wohnsitz im Inland
          A173: Fachkraft oder verbeamtet
          A174: Führungskraft, selbstständig oder hoch qualifiziert
      dependants:
        description: Unterhaltsberechtigte Personen
        levels: {1: 0 bis 2, 2: 3 oder mehr}
      telephone:
        description: Telefonanschluss
        levels: {A191: keiner, A192: auf den eigenen Namen}
      foreign_worker:
        description: Ausländische Arbeitskraft
        levels: {A201: nein, A202: ja}
  fr:
    verdicts:
      bad: {says: votre demande de prêt a été refusée, observed: difficultés de remboursement}
      good: {says: votre demande de prêt a été acceptée, observed: remboursement comme convenu}
    features:
      checking_account:
        description: compte courant
        levels: {A11: aucun, A12: à découvert, A13: de 0 à 199 DM, A14: au moins 200 DM ou salaire versé depuis un an}
      duration: {description: durée du prêt, unit: mois}
      credit_history:
        description: historique de crédit
        levels:
          A30: retards de paiement par le passé
          A31: compte à risque ou prêts dans d’autres banques
          A32: aucun prêt antérieur ou tous remboursés
          A33: prêts en cours remboursés sans retard à ce jour
          A34: tous les prêts de cette banque remboursés sans retard
      purpose:
        description: objet du prêt
        levels:
          A40: autre
          A41: voiture neuve
          A42: voiture d’occasion
          A43: meubles ou équipement
          A44: radio ou télévision
          A45: électroménager
          A46: réparations
          A48: vacances
          A49: reconversion
          A410: entreprise
      amount: {description: montant du prêt}
      savings:
        description: épargne
        levels: {A61: aucune connue, A62: moins de 100 DM, A63: de 100 à 499 DM, A64: de 500 à 999 DM, A65: 1 000 DM ou plus}
      employment:
        description: ancienneté dans l’emploi
        levels: {A71: sans emploi, A72: moins d’un an, A73: de 1 à 3 ans, A74: de 4 à 6 ans, A75: 7 ans ou plus}
      installment_rate:
        description: part des mensualités dans le revenu disponible
        levels: {4: moins de 20 %, 3: de 20 à 24 %, 2: de 25 à 34 %, 1: 35 % ou plus}
      personal_status_sex:
        description: sexe et situation familiale
        levels:
          A91: homme divorcé ou séparé
          A92: homme célibataire ou femme non célibataire
          A93: homme marié ou veuf
          A94: femme célibataire
      other_debtors:
        description: garant ou coemprunteur
        levels: {A101: aucun, A102: coemprunteur, A103: garant}
      residence:
        description: ancienneté à l’adresse
        levels: {1: moins d’un an, 2: de 1 à 3 ans, 3: de 4 à 6 ans, 4: 7 ans ou plus}
      property:
        description: bien principal
        levels: {A121: aucun connu, A122: voiture ou autre, A123: plan d’épargne ou assurance vie, A124: bien immobilier}
      age: {description: âge, unit: ans, unit_one: an}
      other_plans:
        description: autres crédits en cours
        levels: {A141: auprès d’une autre banque, A142: auprès d’un magasin, A143: aucun}
      housing:
        description: logement
        levels: {A151: à titre gratuit, A152: locataire, A153: propriétaire}
      number_credits:
        description: nombre de prêts dans cette banque
        levels: {1: "1", 2: 2 ou 3, 3: 4 ou 5, 4: 6 ou plus}
      job:
        description: type d’emploi
        levels:
          A171: sans emploi, ou emploi non qualifié sans résidence dans le pays
          A172: emploi non qualifié avec résidence dans le pays
          A173: emploi qualifié ou fonctionnaire
          A174: cadre, activité indépendante ou emploi hautement qualifié
      dependants:
        description: personnes à charge
        levels: {1: de 0 à 2, 2: 3 ou plus}
      telephone:
        description: téléphone
        levels: {A191: aucun, A192: à votre nom}
      foreign_worker:
        description: statut de travailleur étranger
        levels: {A201: non, A202: oui}
