<XnaContent>
  <Asset Type="Data.Forest">
    <Rings>7 8</Rings>
    <Calls><Item><Key>Large</Key><Value><Item>howl</Item><Item Null="true" /></Value></Item></Calls>
    <Leader>#a</Leader>
    <Den><Place>hill</Place><Depth>3</Depth></Den>
    <Print><Value><Width>9</Width><claws>4</claws></Value></Print>
    <Trail><Item><Width>1</Width><claws>2</claws></Item><Item Null="true" /><Time>PT2S</Time></Trail>
    <Sign><Item1>5</Item1><Item2>north</Item2></Sign>
    <Anything Type="Data.Size">Small</Anything>
  </Asset>
  <Resources>
    <Resource ID="#a" Type="Data.Wolf"><Name>akela</Name><age>12</age><Name>akela</Name><mate>#b</mate><class>Large</class></Resource>
    <Resource ID="#b" Type="Data.Wolf"><Name>raksha</Name><age>10</age><Name>raksha</Name><mate>#a</mate><class>Small</class></Resource>
  </Resources>
</XnaContent>
