# What the benchmarks consist of, which their folders do not say.
otb:
  subsets:
    OTB-2015: [Basketball, Biker, Bird1, Bird2, BlurBody, BlurCar1, BlurCar2, BlurCar3, BlurCar4,
      BlurFace, BlurOwl, Board, Bolt, Bolt2, Box, Boy, Car1, Car2, Car24, Car4, CarDark, CarScale,
      ClifBar, Coke, Couple, Coupon, Crossing, Crowds, Dancer, Dancer2, David, David2, David3, Deer,
      Diving, Dog, Dog1, Doll, DragonBaby, Dudek, FaceOcc1, FaceOcc2, Fish, FleetFace, Football,
      Football1, Freeman1, Freeman3, Freeman4, Girl, Girl2, Gym, Human2, Human3, Human4, Human5,
      Human6, Human7, Human8, Human9, Ironman, Jogging-1, Jogging-2, Jump, Jumping, KiteSurf,
      Lemming, Liquor, Man, Matrix, Mhyang, MotorRolling, MountainBike, Panda, RedTeam, Rubik,
      Shaking, Singer1, Singer2, Skater, Skater2, Skating1, Skating2-1, Skating2-2, Skiing, Soccer,
      Subway, Surfer, Suv, Sylvester, Tiger1, Tiger2, Toy, Trans, Trellis, Twinnings, Vase, Walking,
      Walking2, Woman]
    OTB-2013: [Basketball, Bolt, Boy, Car4, CarDark, CarScale, Coke, Couple, Crossing, David,
      David2, David3, Deer, Dog1, Doll, Dudek, FaceOcc1, FaceOcc2, Fish, FleetFace, Football,
      Football1, Freeman1, Freeman3, Freeman4, Girl, Ironman, Jogging-1, Jogging-2, Jumping,
      Lemming, Liquor, Matrix, Mhyang, MotorRolling, MountainBike, Shaking, Singer1, Singer2,
      Skating1, Skiing, Soccer, Subway, Suv, Sylvester, Tiger1, Tiger2, Trellis, Walking, Walking2,
      Woman]
    TB-50: [Basketball, Biker, Bird1, BlurBody, BlurCar2, BlurFace, BlurOwl, Bolt, Box, Car1, Car4,
      CarDark, CarScale, ClifBar, Couple, Crowds, David, Deer, Diving, DragonBaby, Dudek, Football,
      Freeman4, Girl, Human3, Human4, Human6, Human9, Ironman, Jump, Jumping, Liquor, Matrix,
      MotorRolling, Panda, RedTeam, Shaking, Singer2, Skating1, Skating2-1, Skating2-2, Skiing,
      Soccer, Surfer, Sylvester, Tiger2, Trellis, Walking, Walking2, Woman]
  attributes:
    illumination variation: [Basketball, Box, Car1, Car2, Car24, Car4, CarDark, Coke, Crowds, David,
      Doll, FaceOcc2, Fish, Human2, Human4, Human7, Human8, Human9, Ironman, KiteSurf, Lemming,
      Liquor, Man, Matrix, Mhyang, MotorRolling, Shaking, Singer1, Singer2, Skating1, Skiing,
      Soccer, Sylvester, Tiger1, Tiger2, Trans, Trellis, Woman]
    scale variation: [Biker, BlurBody, BlurCar2, BlurOwl, Board, Box, Boy, Car1, Car2, Car24, Car4,
      CarScale, ClifBar, Couple, Crossing, Dancer, David, Diving, Dog, Dog1, Doll, DragonBaby,
      Dudek, FleetFace, Freeman1, Freeman3, Freeman4, Girl, Girl2, Gym, Human2, Human3, Human4,
      Human5, Human6, Human7, Human8, Human9, Ironman, Jump, Lemming, Liquor, Matrix, MotorRolling,
      Panda, RedTeam, Rubik, Shaking, Singer1, Skater, Skater2, Skating1, Skating2-1, Skating2-2,
      Skiing, Soccer, Surfer, Toy, Trans, Trellis, Twinnings, Vase, Walking, Walking2, Woman]
    occlusion: [Basketball, Biker, Bird2, Bolt, Box, CarScale, ClifBar, Coke, Coupon, David, David3,
      Doll, DragonBaby, Dudek, FaceOcc1, FaceOcc2, Football, Freeman4, Girl, Girl2, Human3, Human4,
      Human5, Human6, Human7, Ironman, Jogging-1, Jogging-2, Jump, KiteSurf, Lemming, Liquor,
      Matrix, Panda, RedTeam, Rubik, Singer1, Skating1, Skating2-1, Skating2-2, Soccer, Subway, Suv,
      Tiger1, Tiger2, Trans, Walking, Walking2, Woman]
    deformation: [Basketball, Bird1, Bird2, BlurBody, Bolt, Bolt2, Couple, Crossing, Crowds, Dancer,
      Dancer2, David, David3, Diving, Dog, Dudek, FleetFace, Girl2, Gym, Human3, Human4, Human5,
      Human6, Human7, Human8, Human9, Jogging-1, Jogging-2, Jump, Mhyang, Panda, Singer2, Skater,
      Skater2, Skating1, Skating2-1, Skating2-2, Skiing, Subway, Tiger1, Tiger2, Trans, Walking,
      Woman]
    motion blur: [Biker, BlurBody, BlurCar1, BlurCar2, BlurCar3, BlurCar4, BlurFace, BlurOwl, Board,
      Box, Boy, Car1, Car2, ClifBar, David, Deer, DragonBaby, FleetFace, Girl2, Human2, Human7,
      Human9, Ironman, Jump, Jumping, Liquor, MotorRolling, Soccer, Tiger1, Tiger2, Woman]
    fast motion: [Biker, Bird1, Bird2, BlurBody, BlurCar1, BlurCar2, BlurCar3, BlurCar4, BlurFace,
      BlurOwl, Board, Boy, Car1, Car2, CarScale, ClifBar, Coke, Couple, Crossing, Deer, DragonBaby,
      Dudek, FleetFace, Human6, Human7, Human9, Ironman, Jump, Jumping, Lemming, Liquor, Matrix,
      MotorRolling, Skater2, Skating2-1, Skating2-2, Soccer, Surfer, Tiger1, Tiger2, Toy, Vase,
      Woman]
    in-plane rotation: [Bird2, BlurBody, BlurFace, BlurOwl, Bolt, Box, Boy, CarScale, ClifBar, Coke,
      Dancer, David, David2, Deer, Diving, Dog1, Doll, DragonBaby, Dudek, FaceOcc2, FleetFace,
      Football, Football1, Freeman1, Freeman3, Freeman4, Girl, Gym, Ironman, Jump, KiteSurf, Matrix,
      MotorRolling, MountainBike, Panda, RedTeam, Rubik, Shaking, Singer2, Skater, Skater2, Skiing,
      Soccer, Surfer, Suv, Sylvester, Tiger1, Tiger2, Toy, Trellis, Vase]
    out-of-plane rotation: [Basketball, Biker, Bird2, Board, Bolt, Box, Boy, CarScale, Coke, Couple,
      Crossing, Dancer, David, David2, David3, Dog, Dog1, Doll, DragonBaby, Dudek, FaceOcc2,
      FleetFace, Football, Football1, Freeman1, Freeman3, Freeman4, Girl, Girl2, Gym, Human2,
      Human3, Human6, Ironman, Jogging-1, Jogging-2, Jump, KiteSurf, Lemming, Liquor, Matrix,
      Mhyang, MountainBike, Panda, RedTeam, Rubik, Shaking, Singer1, Singer2, Skater, Skater2,
      Skating1, Skating2-1, Skating2-2, Skiing, Soccer, Surfer, Sylvester, Tiger1, Tiger2, Toy,
      Trellis, Twinnings, Woman]
    out of view: [Biker, Bird1, Board, Box, ClifBar, DragonBaby, Dudek, Human6, Ironman, Lemming,
      Liquor, Panda, Suv, Tiger2]
    background clutter: [Basketball, Board, Bolt2, Box, Car1, Car2, Car24, CarDark, ClifBar, Coke,
      Couple, Coupon, Crossing, Crowds, David3, Deer, Dudek, Football, Football1, Human3, Ironman,
      Liquor, Matrix, Mhyang, MotorRolling, MountainBike, Shaking, Singer2, Skating1, Soccer,
      Subway, Trellis]
    low resolution: [Biker, Box, Car1, Deer, Ironman, MotorRolling, Panda, RedTeam, Surfer,
      Walking2]
uav123:
  sequences: [bike1, bike2, bike3, bird1_1, bird1_2, bird1_3, boat1, boat2, boat3, boat4, boat5,
    boat6, boat7, boat8, boat9, building1, building2, building3, building4, building5, car10, car11,
    car12, car13, car14, car15, car16_1, car16_2, car17, car18, car1_1, car1_2, car1_3, car1_s,
    car2, car2_s, car3, car3_s, car4, car4_s, car5, car6_1, car6_2, car6_3, car6_4, car6_5, car7,
    car8_1, car8_2, car9, group1_1, group1_2, group1_3, group1_4, group2_1, group2_2, group2_3,
    group3_1, group3_2, group3_3, group3_4, person1, person10, person11, person12_1, person12_2,
    person13, person14_1, person14_2, person14_3, person15, person16, person17_1, person17_2,
    person18, person19_1, person19_2, person19_3, person1_s, person20, person21, person22, person23,
    person2_1, person2_2, person2_s, person3, person3_s, person4_1, person4_2, person5_1, person5_2,
    person6, person7_1, person7_2, person8_1, person8_2, person9, truck1, truck2, truck3, truck4_1,
    truck4_2, uav1_1, uav1_2, uav1_3, uav2, uav3, uav4, uav5, uav6, uav7, uav8, wakeboard1,
    wakeboard10, wakeboard2, wakeboard3, wakeboard4, wakeboard5, wakeboard6, wakeboard7, wakeboard8,
    wakeboard9]
  first_frames: {bird1_2: 775, bird1_3: 1573, car16_2: 415, car1_2: 751, car1_3: 1627, car6_2: 487,
    car6_3: 1807, car6_4: 2953, car6_5: 3925, car8_2: 1357, group1_2: 1333, group1_3: 2515,
    group1_4: 3925, group2_2: 907, group2_3: 1771, group3_2: 1567, group3_3: 2827, group3_4: 4369,
    person12_2: 601, person14_2: 847, person14_3: 1813, person17_2: 1501, person19_2: 1243,
    person19_3: 2791, person2_2: 1189, person4_2: 1501, person5_2: 877, person7_2: 1249,
    person8_2: 1075, truck4_2: 577, uav1_2: 1555, uav1_3: 2473}
vot:
  2013: [bicycle, bolt, car, cup, david, diving, face, gymnastics, hand, iceskater, juice, jump,
    singer, sunshade, torus, woman]
  2014: [ball, basketball, bicycle, bolt, car, david, diving, drunk, fernando, fish1, fish2,
    gymnastics, hand1, hand2, jogging, motocross, polarbear, skating, sphere, sunshade, surfing,
    torus, trellis, tunnel, woman]
  2015: &vot2015 [bag, ball1, ball2, basketball, birds1, birds2, blanket, bmx, bolt1, bolt2, book, butterfly,
    car1, car2, crossing, dinosaur, fernando, fish1, fish2, fish3, fish4, girl, glove, godfather,
    graduate, gymnastics1, gymnastics2, gymnastics3, gymnastics4, hand, handball1, handball2,
    helicopter, iceskater1, iceskater2, leaves, marching, matrix, motocross1, motocross2, nature,
    octopus, pedestrian1, pedestrian2, rabbit, racing, road, shaking, sheep, singer1, singer2,
    singer3, soccer1, soccer2, soldier, sphere, tiger, traffic, tunnel, wiper]
  2016: *vot2015
  2017: &vot2017 [ants1, ants3, bag, ball1, ball2, basketball, birds1, blanket, bmx, bolt1, bolt2, book,
    butterfly, car1, conduction1, crabs1, crossing, dinosaur, drone_across, drone_flip, drone1,
    fernando, fish1, fish2, fish3, flamingo1, frisbee, girl, glove, godfather, graduate,
    gymnastics1, gymnastics2, gymnastics3, hand, handball1, handball2, helicopter, iceskater1,
    iceskater2, leaves, matrix, motocross1, motocross2, nature, pedestrian1, rabbit, racing, road,
    shaking, sheep, singer2, singer3, soccer1, soccer2, soldier, tiger, traffic, wiper, zebrafish1]
  2018: *vot2017
