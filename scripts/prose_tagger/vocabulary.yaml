# Word lists for the grammar, separated by commas. Subjects are mixed at random, so that the tagger cannot learn what
# is plausible in the world, only what a sentence says.
actor: >
  applicant, customer, client, patient, borrower, employee, candidate, driver, tenant, member, subscriber, company,
  seller, player, machine, shipment, flight, property, claimant, user, individual, person, household, farm, club, pupil,
  account holder, device, project, donor, passenger, product, vehicle, store, trainee, policyholder, guest, crew
feature: >
  income, yearly salary, loan term, loan amount, debt-to-income ratio, card utilisation, payment history, credit score,
  savings, account balance, account status, employment status, job type, length of employment, housing situation, age,
  marital status, gender, education level, number of dependents, late payments, missed instalments, open credit lines,
  recent inquiries, purpose of the loan, collateral, deposit, interest rate, existing debts, tenure, contract type,
  monthly charges, support calls, payment method, data usage, login frequency, session length, discount, order value,
  number of returns, complaints, satisfaction rating, days since the last purchase, cholesterol, resting heart rate,
  smoking, smoking status, weight, waist size, hours of sleep, exercise, diet, white cell count, oxygen saturation,
  tumour size, family history of cancer, hospital stays, medication count, chest pain, kidney function, fever,
  years of experience, test score, interview rating, referral, degree, overtime, commute distance, training hours,
  time since the last promotion, performance review, team size, sick days, floor area, year built, number of bedrooms,
  lot size, garage, roof condition, neighbourhood, distance to the centre, crime rate, air quality, mileage, engine size,
  fuel type, previous owners, accident record, speeding tickets, claim amount, number of past claims, policy age,
  transaction amount, time of day, merchant category, country of origin, device type, failed logins, postcode,
  vibration, operating temperature, tool wear, torque, pressure drop, error count, defect rate, downtime, humidity,
  rainfall, wind speed, soil acidity, fertiliser use, sunlight, altitude, departure time, airline, ticket class, fare,
  lead time, booking channel, special requests, room type, length of stay, revenue growth, profit margin, cash flow,
  market share, staff turnover, funding raised, number of investors, advertising spend, click-through rate, bounce rate,
  page views, follower count, number of links, word count, sender reputation, sugar content, acidity, density,
  petal length, wing span, body mass, shell weight, serve speed, unforced errors, rebounds, lap time, wins this season,
  losses, penalties, injuries, ranking, home advantage, reading habits, parental support, internet access, travel time,
  risk score, risk appetite, success rate, failure count, approval history, default history, positive reviews,
  negative reviews, price increase, weight loss, growth rate, response time, nationality, occupation, language skills,
  work type, residence type, criminal record, insurance cover, loyalty card, warranty, battery health, screen time,
  history of depression, blood test result, level of activity, share of late deliveries, average basket size,
  number of visits to the clinic, amount spent on repairs, time spent on the site, percentage of tasks completed,
  total number of messages sent, ratio of assets to liabilities, frequency of travel, quality of the references,
  relationship with the manager, participation in the scheme, wish to relocate, use of the mobile app, choice of plan,
  duration of the last call, status of the current account, size of the down payment, partner's occupation,
  access to public transport, number of hours worked each week, distance travelled, attendance, workload, accuracy
column: >
  V14, x3, dur_m, n_late, amt_usd, MonthlyFees, TotalSpend, is_member, has_garage, Region_North, job_admin, dti, LTV,
  HDL, tenure_months, avg_speed, Q2, num_visits, PaymentMethod, Plan_Family, eGFR, risk_band, SqFt, pH, days_late, CRP
fact: >
  ^rent a flat, ^own a house, ^live in a rural area, ^live alone, ^work part-time, ^work in the private sector,
  ^be self-employed, ^be married, ^be a smoker, ^be female, ^be male, ^be a new customer, ^be retired, ^be unemployed,
  ^be on a monthly contract, ^pay by cheque, ^have no guarantor, ^have a university degree, ^have never missed a payment,
  ^have no history of heart trouble, ^do not smoke, ^do not have a savings account, ^do not use the app,
  ^travel frequently, ^exercise rarely, ^drink heavily, ^want to change careers, ^receive help from relatives,
  ^do not receive any support, ^attend evening courses, ^make only one claim, ^miss three payments, ^ask for a large sum,
  ^borrow for a used car, ^change jobs recently, ^call support seven times, ^spend little time online, ^lack a deposit,
  ^choose the basic plan, ^come from abroad, ^hold two other loans, ^owe more than most, ^earn a steady wage,
  ^run at a high temperature, ^cover a long distance, ^fail to submit a reference, ^lose two contracts, ^win four bids,
  ^be built long ago, ^sit near a busy road, ^book at the last minute, ^keep very little aside, ^be relatively young,
  ^be older than most, ^suffer from asthma, ^take no medication, ^go to the gym often, ^complete most of the tasks
unit: >
  years, months, days, hours, euros, dollars, km, kg, points, visits, calls, payments, claims, mg/dl, square feet, units
level: >
  rented, other, unknown, none, basic, premium, part-time, married, single, urban, manual, skilled, yes, no, low, high,
  very good, critical, month-to-month, retail, under 100, 100 to 499, not provided, services, north
good_noun: >
  approval, acceptance, success, repayment, recovery, survival, retention, renewal, promotion, a job offer, a sale,
  a good outcome, a favourable decision, a good rating, good credit, creditworthiness, eligibility, a win, victory,
  the prize, the award, recognition, admission, graduation, a pass, good health, a clean result, a legitimate payment,
  on-time arrival, a good risk, a good credit risk, reliability, conversion, a purchase, loyalty, remission, a bonus,
  high quality, a successful launch, funding, a benign result, satisfaction, profitability, selection, a safe landing,
  a good classification, financial stability, achievement, a top rating, an upgrade, compliance, an approved claim
bad_noun: >
  rejection, refusal, denial, default, failure, churn, attrition, cancellation, fraud, bankruptcy, delinquency, a delay,
  a breakdown, heart disease, cancer, kidney disease, infection, sepsis, a heart attack, dementia, depression, asthma,
  relapse, readmission, death, mortality, complications, the disease, the condition, the illness, an accident, injury,
  a bad outcome, a bad rating, bad credit, a bad risk, a bad credit risk, poor performance, a loss, defeat, dropout,
  non-payment, a decline, dismissal, eviction, a defect, spam, an attack, a fire, flooding, a complaint, a violation,
  a malignant tumour, hypertension, obesity, a seizure, burnout, an outage, a poor rating, a no-show, misconduct, theft
neutral_noun: >
  class 1, class 0, class A, virginica, versicolor, rain, a click, the north region, the second group, a response,
  a referral, a manual review, band two, the red variety, a cat, type B, a transfer, an inspection, a call
good_verb: >
  ^be approved, ^be accepted, ^be hired, ^be promoted, ^be selected, ^be healthy, ^be a good risk, ^be a good customer,
  ^be classified as good, ^be rated as sound, ^be considered creditworthy, ^be legitimate, ^be recognised, ^be chosen,
  ^be deemed a good credit risk, ^be granted the loan, ^be eligible, ^be successful, ^be safe, ^be on time, ^be reliable,
  ^repay the loan, ^stay, ^stay with the company, ^remain a customer, ^renew the contract, ^recover, ^survive, ^succeed,
  ^win, ^win the contract, ^win the prize, ^receive the award, ^receive an offer, ^secure funding, ^earn the title,
  ^pass, ^pass the inspection, ^pass the test, ^graduate, ^qualify, ^buy the product, ^subscribe, ^get the job,
  ^have good credit, ^keep running, ^meet the target, ^earn a high income, ^complete the course, ^achieve the goal
bad_verb: >
  ^be declined, ^be rejected, ^be refused, ^be denied, ^be turned down, ^be a bad risk, ^be classified as bad, ^be ill,
  ^be rated high-risk, ^be deemed a bad credit risk, ^be fraudulent, ^be flagged, ^be readmitted, ^be dismissed, ^be late,
  ^be delayed, ^be diagnosed with cancer, ^be at risk, ^be defective, ^be evicted, ^be suspended, ^be malignant,
  ^default, ^default on the loan, ^churn, ^leave, ^leave the company, ^cancel, ^cancel the booking, ^quit, ^drop out,
  ^fail, ^fail the inspection, ^fail the test, ^lose, ^lose the contract, ^break down, ^go bankrupt, ^die, ^relapse,
  ^have heart disease, ^have an infection, ^have an accident, ^have the condition, ^have bad credit, ^crash, ^struggle,
  ^develop the disease, ^develop dementia, ^suffer a heart attack, ^experience complications, ^fall behind, ^cheat
neutral_verb: >
  ^be virginica, ^be placed in band one, ^belong to class 1, ^click, ^respond, ^move house, ^be a bird, ^vote, ^travel,
  ^be assigned to the second group, ^choose the train, ^be referred, ^call back, ^be the red variety
quantity: >
  price, value, cost, rent, premium, salary, demand, yield, sales, duration, valuation, bill, consumption, revenue, rating
merit: >
  financial stability, discipline, commitment, good habits, strong engagement, reliability, a healthy lifestyle,
  careful planning, a solid foundation, sustained effort, maturity, control, a supportive environment, consistency,
  the ability to repay, better results, good management, resilience, an active approach, long-term success, trust
problem: >
  financial strain, stress, a lack of focus, poor maintenance, instability, health problems, distraction, fatigue,
  dissatisfaction, weak demand, a lack of discipline, trouble ahead, wear and tear, limited resources, inexperience,
  worse results, difficulty in repaying, missed opportunities, uncertainty, a genetic predisposition, inefficiency
group: >
  lenders, banks, doctors, insurers, employers, buyers, judges, experts, landlords, investors, inspectors, recruiters
